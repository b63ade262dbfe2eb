import type { DynamicToolUIPart } from "ai";
import { ChevronDown } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { LineCounts } from "@/components/files/line-counts.tsx";
import { cx } from "@/components/ui/cx.ts";
import { ProgressBar } from "@/components/ui/layout.tsx";
import { authorOf, type Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { fileUrl } from "@/lib/protocol/files.ts";
import { serverToConnect } from "@/lib/protocol/mcp.ts";
import type { CallMetadata } from "@/lib/protocol/messages.ts";
import type { ReceiptCall } from "@/lib/protocol/receipt.ts";
import { CallPrompt } from "./call-prompt.tsx";
import { CallInput, EveryCharacter, gistOf, Value } from "./call-values.tsx";
import type { CallBodyProps, CallView } from "./call-views/call-view.ts";
import { viewOf } from "./call-views/registry.tsx";
import { FileLink } from "./file-link.tsx";
import { standingOf } from "./outcome.tsx";
import { QuestionRecord, Said } from "./question-record.tsx";

type Props = { session: Session; turn: Turn; part: DynamicToolUIPart; call?: ReceiptCall; canAnswer: boolean };

const CONNECT_AGAIN = onDemand(() => import("./call-views/connect-again.tsx"));

function RawBody({ input, part }: CallBodyProps): ReactNode {
  return (
    <>
      <CallInput input={input} />
      {part.state === "output-available" && <Value label="Result" value={part.output} />}
    </>
  );
}

type OwnProps = CallBodyProps & { view: NonNullable<CallView["body"]>; children?: ReactNode };

/** A part of a tool's own view. `children` stand in until its code has come. */
function Own({ view, children, ...props }: OwnProps): ReactNode {
  const View = view.useModule()?.default;
  return View ? <View {...props} /> : children;
}

function OwnBody({ view, ...props }: OwnProps): ReactNode {
  const [isRaw, setRaw] = useState(false);
  return (
    <>
      {isRaw ? <RawBody {...props} /> : <Own view={view} {...props} />}
      <button type="button" onClick={() => setRaw(!isRaw)} className="link block text-xs">
        {isRaw ? "Hide the raw input" : "Show the raw input"}
      </button>
    </>
  );
}

function Card({ session, turn, part, call, canAnswer }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { outcome = "queued", hook } = call ?? {};
  const { files, changes, cutOff, questions = [] } = (part.toolMetadata ?? {}) as CallMetadata;
  const input = (part.input ?? {}) as CallBodyProps["input"];
  const standing = standingOf(outcome, part.approval?.approved, questions.at(-1)?.declined);
  const { words, tone, icon } = cutOff ? { ...standing, words: "Unfinished" } : standing;
  const view = hook?.kind === "approval" ? undefined : viewOf(part.toolName);
  const title = view?.title(input, outcome === "done", part.output) ?? part.toolName;
  const body = { session, turn, input, part, call };
  const lines = view?.writesOneFile && changes?.[0]?.previous && changes[0].lines;
  const isOwn = !session.shared;
  const wasStopped = outcome === "interrupted" || outcome === "not-started";
  const pastQuestions = hook?.kind === "question" ? questions.slice(0, -1) : questions;

  const card = (
    <section
      data-call={part.toolCallId}
      aria-label={`${title}: ${words}`}
      className={cx("divide-y rounded-xl border bg-raised text-sm", hook && "border-warn/50 shadow-card")}
    >
      <details className="group/call" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex min-h-10 items-center gap-2.5 rounded-xl px-3 py-2">
          <span className={cx("flex", tone)}>{(outcome === "done" && view?.icon) || icon}</span>
          <span className="flex min-w-0 grow items-baseline gap-2.5">
            <span className={cx("wrap-anywhere min-w-0", !view && "font-mono text-[0.8125rem]")}>
              <EveryCharacter text={title} />
              {lines && (
                <>
                  , <LineCounts {...lines} />
                </>
              )}
            </span>
            {!hook && (
              <span className="min-w-0 flex-1 truncate text-muted">{view ? view.detail?.(input) : gistOf(input)}</span>
            )}
          </span>
          <span className={cx("shrink-0 text-right text-xs max-sm:max-w-18", tone)}>{words}</span>
          <ChevronDown className="text-muted transition-transform group-open/call:rotate-180" />
        </summary>
        {open && (
          <div className="space-y-3 px-3 pb-3">
            {view?.body ? <OwnBody view={view.body} {...body} /> : <RawBody {...body} />}
            {part.state === "output-error" && <Value label="What happened" value={part.errorText} />}
          </div>
        )}
      </details>
      {view?.result && part.state === "output-available" && <Own view={view.result} {...body} />}
      {isOwn && part.state === "output-error" && serverToConnect(part.errorText) && (
        <Own view={CONNECT_AGAIN} {...body} />
      )}
      {isOwn && view?.unstarted && outcome === "not-started" && <Own view={view.unstarted} {...body} />}
      {pastQuestions.map((asked, at) => (
        <QuestionRecord key={at} asked={asked} who={authorOf(session)} />
      ))}
      {outcome === "running" && <LiveOutput turn={turn} callId={part.toolCallId} />}
      {isOwn && call && (hook || wasStopped) && (
        <CallPrompt key={questions.length} place={questions.length} {...{ session, turn, call, input, canAnswer }} />
      )}
      {outcome === "denied" && part.approval?.reason && (
        <div className="px-3 py-2">
          <Said lead={`${authorOf(session)} said`} words={part.approval.reason} />
        </div>
      )}
      {files && files.length > 0 && !view?.writesOneFile && (
        <div className="flex flex-wrap items-start gap-2 p-3">
          {files.map(({ id, name, kind, size }) => (
            <FileLink key={id} url={fileUrl(id)} name={name} size={size} image={kind === "image"} />
          ))}
        </div>
      )}
    </section>
  );
  if (part.state !== "input-streaming" || !view?.growing) return card;
  return (
    <Own view={view.growing} {...body}>
      {card}
    </Own>
  );
}

/** The SDK copies every part for every chunk. A call's part changes only with its state, its questions or its draft. */
export const CallCard = memo(
  Card,
  (before, after) =>
    before.part.toolCallId === after.part.toolCallId &&
    before.part.state === after.part.state &&
    (after.part.state !== "input-streaming" || before.part.input === after.part.input) &&
    JSON.stringify(before.part.toolMetadata) === JSON.stringify(after.part.toolMetadata) &&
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
