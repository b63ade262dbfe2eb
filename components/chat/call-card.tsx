import type { DynamicToolUIPart } from "ai";
import { ChevronDown } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { cx } from "@/components/ui/cx.ts";
import { ProgressBar } from "@/components/ui/layout.tsx";
import { answerHook } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";
import type { Answer, ReceiptCall } from "@/lib/protocol/receipt.ts";
import { Approval } from "./approval.tsx";
import { CallInput, gistOf, Value } from "./call-values.tsx";
import { FileLink } from "./file-link.tsx";
import { OUTCOMES } from "./outcome.tsx";
import { QuestionForm } from "./question-form.tsx";

type Props = { session: Session; turn: Turn; part: DynamicToolUIPart; call?: ReceiptCall; canAnswer: boolean };

const WORDS = "wrap-anywhere whitespace-pre-wrap px-3 py-2";

function Card({ session, turn, part, call, canAnswer }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { outcome = "queued", hook } = call ?? {};
  const { words, tone, icon } = OUTCOMES[outcome];
  const files = part.toolMetadata?.files as FileRef[] | undefined;
  // What is said to the user, or by them, is part of the conversation and stays in view.
  const asked = part.toolName === "ask_user" && !hook ? (part.input as { question?: unknown }).question : undefined;
  const said = asked ? part.output : outcome === "denied" ? part.approval?.reason : undefined;

  function answer(given: Answer): void {
    focusMessageBox();
    if (call) void answerHook(session, turn, call, given);
  }

  return (
    <section
      aria-label={`${part.toolName}: ${words}`}
      className={cx("divide-y rounded-xl border bg-raised text-sm", hook && "border-warn/50 shadow-card")}
    >
      <details className="group/call" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex h-10 items-center gap-2.5 rounded-xl px-3">
          <span className={cx("flex", tone)}>{icon}</span>
          <span className="max-w-[55%] shrink-0 truncate font-mono text-[0.8125rem]">{part.toolName}</span>
          <span className="min-w-0 grow truncate text-muted">{!hook && !asked && gistOf(part.input)}</span>
          <span className={cx("shrink-0 text-xs", tone)}>{words}</span>
          <ChevronDown className="text-muted transition-transform group-open/call:rotate-180" />
        </summary>
        {open && (
          <div className="space-y-3 px-3 pb-3">
            <CallInput input={part.input} />
            {part.state === "output-available" && <Value label="Result" value={part.output} />}
            {part.state === "output-error" && <Value label="What happened" value={part.errorText} />}
          </div>
        )}
      </details>
      {outcome === "running" && <LiveOutput turn={turn} callId={part.toolCallId} />}
      {hook?.kind === "approval" && <Approval input={part.input} disabled={!canAnswer} onAnswer={answer} />}
      {hook?.kind === "question" && (
        <QuestionForm key={JSON.stringify(hook)} question={hook} disabled={!canAnswer} onAnswer={answer} />
      )}
      {typeof asked === "string" && (
        <p dir="auto" className={WORDS}>
          {asked}
        </p>
      )}
      {typeof said === "string" && said && (
        <p dir="auto" className={WORDS}>
          <span className="text-muted">You said: </span>
          {said}
        </p>
      )}
      {files && files.length > 0 && (
        <div className="flex flex-wrap items-start gap-2 p-3">
          {files.map(({ id, name, kind, size }) => (
            <FileLink key={id} url={fileUrl(id)} name={name} size={size} image={kind === "image"} />
          ))}
        </div>
      )}
    </section>
  );
}

/** The SDK copies every part for every chunk. A call's part changes only with its state. */
export const CallCard = memo(
  Card,
  (before, after) =>
    before.part.toolCallId === after.part.toolCallId &&
    before.part.state === after.part.state &&
    before.call === after.call &&
    before.canAnswer === after.canAnswer,
);

function LiveOutput({ turn, callId }: { turn: Turn; callId: string }): ReactNode {
  const output = useStore(turn.live, (live) => live.outputs[callId]);
  const progress = useStore(turn.live, (live) => live.progress[callId]);
  if (!output && !progress) return null;
  const { done, total, message } = progress ?? {};
  return (
    <div className="space-y-2 p-3">
      {total !== undefined && total > 0 && <ProgressBar label="Progress" value={(done ?? 0) / total} />}
      {progress && (
        <p className="wrap-anywhere text-muted text-xs tabular-nums">
          {message ?? [done, total].filter((count) => count !== undefined).join(" of ")}
        </p>
      )}
      {output && <Value label="Output" value={output} fromEnd />}
    </div>
  );
}
