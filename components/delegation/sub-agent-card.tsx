import type { DynamicToolUIPart } from "ai";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CallPrompt } from "@/components/chat/call-prompt.tsx";
import { Value } from "@/components/chat/call-values.tsx";
import { textIn } from "@/components/chat/call-views/call-view.ts";
import { OUTCOMES } from "@/components/chat/outcome.tsx";
import { AnswerCost } from "@/components/spending/answer-cost.tsx";
import { cx } from "@/components/ui/cx.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { ReceiptCall } from "@/lib/protocol/receipt.ts";
import { WhoAsks } from "./who-asks.tsx";

type Props = {
  session: Session;
  turn: Turn;
  part: DynamicToolUIPart;
  call: ReceiptCall;
  canAnswer: boolean;
  /** Draws an answer, as the chat draws its own. */
  showAnswer(answer: ChatMessage): ReactNode;
};

const transcript = onDemand(() => import("./sub-agent-transcript.tsx"));

function Transcript(props: Omit<Props, "part" | "canAnswer">): ReactNode {
  const Loaded = transcript.useModule()?.SubAgentTranscript;
  return Loaded && <Loaded {...props} />;
}

export function SubAgentCard({ part, canAnswer, ...props }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { session, turn, call } = props;
  // It carries a hook only once it can do nothing else. One of its own sub-agents may be asking before that.
  const carrier = call.asking ? call : call.child?.calls.find(({ asking }) => asking);
  const { hook, asking } = carrier ?? {};
  const asksItself = call.child?.calls.some(({ id }) => id === asking?.id);
  const task = textIn((part.input as { task?: unknown } | undefined)?.task);
  const { words, tone, icon } = OUTCOMES[call.outcome];
  return (
    <section
      data-call={call.id}
      aria-label={`Sub-agent, ${task.slice(0, 60)}: ${words}`}
      className={cx("divide-y rounded-xl border bg-raised text-sm", hook && "border-warn/50 shadow-card")}
    >
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex min-h-10 items-center gap-2.5 rounded-xl px-3 py-2">
          <span className={cx("flex", tone)}>{icon}</span>
          <span className="flex min-w-0 flex-1 gap-x-2.5 max-sm:flex-col">
            <span className="shrink-0">Sub-agent</span>
            <span dir="auto" className="truncate text-muted">
              {task}
            </span>
          </span>
          {call.child?.cost && <AnswerCost cost={call.child.cost} />}
          <span className={cx("shrink-0 text-right text-xs max-sm:max-w-18", tone)}>{words}</span>
          <ChevronDown className={cx("text-muted transition-transform", open && "rotate-180")} />
        </summary>
        {open && (
          <div className="flex flex-col gap-3 px-3 pb-3">
            <Value label="Task" value={task} />
            <Transcript {...props} />
            {call.child?.error && <Value label="What happened" value={call.child.error} />}
          </div>
        )}
      </details>
      {hook && asking && (
        <div data-prompt>
          <p className="wrap-anywhere px-3 pt-3">
            <WhoAsks who={asksItself ? "This sub-agent" : "One of its own sub-agents"} tool={asking.tool} hook={hook} />
          </p>
          <CallPrompt
            key={JSON.stringify([asking.id, hook])}
            call={{ ...call, id: asking.id, hook }}
            input={asking.input}
            place={0}
            {...{ session, turn, canAnswer }}
          />
        </div>
      )}
    </section>
  );
}
