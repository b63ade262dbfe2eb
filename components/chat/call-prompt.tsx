import { type FormEvent, type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { giveBack } from "@/lib/client/chat/outbox.ts";
import { answerHook } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { isComposing } from "@/lib/client/shortcuts.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import type { Answer, ReceiptCall } from "@/lib/protocol/receipt.ts";
import { Approval } from "./approval.tsx";
import { QuestionForm } from "./question-form.tsx";

type Props = { session: Session; turn: Turn; call: ReceiptCall; input: unknown; place: number; canAnswer: boolean };

/** Without this, Esc would go on to stop the run. */
function leaveField(event: KeyboardEvent<HTMLElement>): void {
  const inField = (event.target as HTMLElement).matches("input, textarea, select");
  if (event.key !== "Escape" || !inField || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.focus();
}

/**
 * What a call waits for: an approval, or the answer to its question number `place`. What is typed here outlasts a
 * reload, and moves to the message box if the run ends first.
 */
export function CallPrompt({ session, turn, call, input, place, canAnswer }: Props): ReactNode {
  const { id, hook } = call;
  const [kept, keep] = useKeptText(`${id}#${place}`);
  // The fields stay filled while an answer is on its way.
  const [sent, setSent] = useState("{}");
  const [isSending, setSending] = useState(false);
  const typed: Record<string, string> = JSON.parse(kept ?? sent);

  const moveToMessageBox = useEffectEvent(() => {
    const text = Object.values(typed).filter(Boolean).join("\n");
    if (text) giveBack(session, [{ text, files: [] }]);
    keep(undefined);
  });
  const isWaiting = useRef(false);
  useEffect(() => {
    isWaiting.current = hook !== undefined;
    return () => {
      isWaiting.current = false;
    };
  }, [hook]);
  useEffect(() => {
    if (!hook && kept) moveToMessageBox();
  }, [hook, kept]);

  function noteTyping(event: FormEvent): void {
    const field = event.target as HTMLInputElement;
    if (field.matches("textarea, input:not([type=checkbox])"))
      keep(JSON.stringify({ ...typed, [field.name]: field.value }));
  }

  async function answer(given: Answer): Promise<void> {
    setSent(JSON.stringify(typed));
    keep(undefined);
    focusMessageBox();
    setSending(true);
    const isTaken = await answerHook(session, turn, call, given);
    setSending(false);
    if (!isTaken && isWaiting.current) keep(kept);
  }

  if (!hook) return null;
  const form = { typed, disabled: !canAnswer || isSending, onAnswer: answer };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears its fields, and takes the focus that leaves one.
    <div data-prompt tabIndex={-1} onKeyDown={leaveField} onInput={noteTyping} className="outline-none">
      {hook.kind === "approval" ? (
        <Approval tool={call.asking?.tool ?? call.tool} reason={hook.reason} input={input} {...form} />
      ) : (
        <QuestionForm question={hook} {...form} />
      )}
    </div>
  );
}
