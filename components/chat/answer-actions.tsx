import { ChevronDown, ChevronLeft, ChevronRight, Info, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { ModelPicker } from "@/components/composer/model-button.tsx";
import { AnswerCost } from "@/components/spending/answer-cost.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { regenerate } from "@/lib/client/chat/runs.ts";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { selectBranch } from "@/lib/client/chat/transcript.ts";
import { type Turn, textOf } from "@/lib/client/chat/turn.ts";
import { referenceTo } from "@/lib/protocol/citations.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { Source } from "@/lib/protocol/sources.ts";

const DetailsDialog = overlayOnDemand(() => import("./details-dialog.tsx"));

type Props = {
  session: Session;
  turn: Turn;
  answer: ChatMessage;
  cited: Source[];
  siblings?: string[];
  busy: boolean;
  last: boolean;
};

export function AnswerActions({ session, turn, answer, cited, siblings, busy, last }: Props): ReactNode {
  const [detailed, setDetailed] = useState(false);
  const [picking, setPicking] = useState(false);
  const text = [textOf(answer), ...cited.map(referenceTo)].join("\n\n");
  const model = answer.metadata?.model;
  const cost = answer.metadata?.cost;
  function answerAgain(): void {
    focusMessageBox();
    void regenerate(session, turn);
  }
  return (
    <div className="-mt-1 -ml-1.5 flex items-center">
      {siblings && siblings.length > 1 && (
        <BranchSwitcher session={session} runId={turn.runId} siblings={siblings} busy={busy} />
      )}
      <div
        className={cx(
          "flex transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100",
          !last && "pointer-fine:opacity-0",
        )}
      >
        {text && <CopyButton text={text} label="Copy the answer" />}
        <IconButton size="sm" label="Regenerate" disabled={busy} onClick={answerAgain}>
          <RefreshCw />
        </IconButton>
        <IconButton
          size="sm"
          label="Answer again with another model"
          aria-haspopup="dialog"
          disabled={busy}
          onClick={() => setPicking(true)}
          className="pointer-fine:-ml-1 pointer-fine:w-6"
        >
          <ChevronDown className="size-3.5" />
        </IconButton>
        <IconButton size="sm" label="Details" onClick={() => setDetailed(true)}>
          <Info />
        </IconButton>
      </div>
      {model && (
        <span title={model} className="ml-auto truncate pl-2 text-muted text-xs">
          <span className="sr-only">Answered by </span>
          {model}
        </span>
      )}
      {cost && <AnswerCost cost={cost} />}
      {picking && !busy && (
        <ModelPicker
          session={session}
          title="Answer again with"
          onChosen={answerAgain}
          onClose={() => setPicking(false)}
        />
      )}
      {detailed && <DetailsDialog session={session} runId={turn.runId} onClose={() => setDetailed(false)} />}
    </div>
  );
}

type SwitcherProps = { session: Session; runId: string; siblings: string[]; busy: boolean };

function BranchSwitcher({ session, runId, siblings, busy }: SwitcherProps): ReactNode {
  const at = siblings.indexOf(runId);
  async function choose(label: string, other: string): Promise<void> {
    await selectBranch(session, other).catch((error) => report(session, error));
    // The button that was pressed went with its branch.
    requestAnimationFrame(() => {
      const switcher = document.querySelector(`[data-run="${CSS.escape(other)}"] fieldset[name=branch]`);
      const same = switcher?.querySelector<HTMLElement>(`[data-control="${label}"]:enabled`);
      (same ?? switcher?.querySelector<HTMLElement>("button:enabled"))?.focus();
    });
  }
  const button = (label: string, other: string | undefined, icon: ReactNode) => (
    <IconButton
      size="sm"
      label={label}
      data-control={label}
      disabled={busy || !other}
      onClick={() => other && choose(label, other)}
    >
      {icon}
    </IconButton>
  );
  return (
    <fieldset
      name="branch"
      aria-label={`Branch ${at + 1} of ${siblings.length}`}
      className="flex shrink-0 items-center text-muted text-xs tabular-nums"
    >
      {button("Previous branch", siblings[at - 1], <ChevronLeft />)}
      {at + 1} / {siblings.length}
      {button("Next branch", siblings[at + 1], <ChevronRight />)}
    </fieldset>
  );
}
