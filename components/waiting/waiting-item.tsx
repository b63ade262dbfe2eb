import type { FormEvent, ReactNode } from "react";
import { Approval } from "@/components/chat/approval.tsx";
import { QuestionForm } from "@/components/chat/question-form.tsx";
import { WhoAsks } from "@/components/delegation/who-asks.tsx";
import { ChatLink } from "@/components/ui/chat-link.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { useAction } from "@/lib/client/use-action.ts";
import type { Answer } from "@/lib/protocol/receipt.ts";
import type { WaitingCall } from "@/lib/protocol/waiting.ts";

/** One call can ask several questions in turn. */
export const keyOf = ({ chatId, callId, hook }: WaitingCall): string => JSON.stringify([chatId, callId, hook]);

/** What has been typed for each, so that closing the dialog loses none of it. */
const typedFor = new Map<string, Record<string, string>>();

type Props = { call: WaitingCall; onAnswer(answer: Answer): Promise<void>; onLeave(): void };

export function WaitingItem({ call, onAnswer, onLeave }: Props): ReactNode {
  const { chatId, callId, title, task, tool, input, hook } = call;
  const { busy, error, run } = useAction();
  const key = keyOf(call);

  function noteTyping(event: FormEvent): void {
    const field = event.target as HTMLInputElement;
    if (field.matches("textarea, input:not([type=checkbox])"))
      typedFor.set(key, { ...typedFor.get(key), [field.name]: field.value });
  }

  const form = {
    typed: typedFor.get(key) ?? {},
    disabled: busy,
    onAnswer: (answer: Answer) => run(() => onAnswer(answer).then(() => typedFor.delete(key))),
  };
  return (
    <li onInput={noteTyping} className="rounded-xl border bg-raised text-sm">
      <div className="wrap-anywhere space-y-1 px-3 pt-3">
        <h3 dir="auto" className="font-medium">
          <ChatLink chatId={chatId} callId={callId} onOpen={onLeave} title="Show it in its chat" className="link">
            {title || "Untitled chat"}
          </ChatLink>
        </h3>
        <p>
          <WhoAsks who={task === undefined ? "The model" : "A sub-agent"} tool={tool} hook={hook} />
        </p>
        {task !== undefined && (
          <p className="line-clamp-3 text-muted">
            Its task: <bdi>{task}</bdi>
          </p>
        )}
      </div>
      {hook.kind === "approval" ? (
        <Approval tool={tool} reason={hook.reason} input={input} {...form} />
      ) : (
        <QuestionForm question={hook} {...form} />
      )}
      {error && (
        <Notice tone="error" className="mx-3 mb-3">
          Not sent. {error}
        </Notice>
      )}
    </li>
  );
}
