// Several small calls that follow each other, and have finished, fold into one line.
import type { DynamicToolUIPart } from "ai";
import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { cx } from "@/components/ui/cx.ts";
import type { CallMetadata, ChatMessage } from "@/lib/protocol/messages.ts";
import type { CallInput } from "./call-views/call-view.ts";
import { viewOf } from "./call-views/registry.tsx";

type Part = ChatMessage["parts"][number];

/** The parts from number `first` to number `last`. */
export type CallFold = { first: number; last: number; calls: DynamicToolUIPart[] };

const FEWEST_CALLS = 3;

/** It went well, nobody had a say in it, and its card has nothing to show but its title. */
function isSmall(part: Part): part is DynamicToolUIPart {
  if (part.type !== "dynamic-tool" || part.state !== "output-available" || part.approval) return false;
  const { files, questions } = (part.toolMetadata ?? {}) as CallMetadata;
  const view = viewOf(part.toolName);
  return !questions && !view?.result && !view?.standsAlone && (!files || Boolean(view?.writesOneFile));
}

/** Many models reason before each call, and that folds with the calls. Sources are drawn under the answer. */
const isAside = (part: Part): boolean =>
  ["step-start", "reasoning", "source-url", "source-document"].includes(part.type) ||
  (part.type === "text" && !/\S/.test(part.text));

export function foldsOf(parts: Part[]): CallFold[] {
  const folds: CallFold[] = [];
  let open: CallFold | undefined;
  for (const [at, part] of parts.entries()) {
    if (isSmall(part)) {
      open ??= { first: at, last: at, calls: [] };
      open.last = at;
      if (open.calls.push(part) === FEWEST_CALLS) folds.push(open);
    } else if (!isAside(part)) open = undefined;
  }
  return folds;
}

/** Such as "Read 2 files · Edited plan.md ×3". */
export function summaryOf(calls: DynamicToolUIPart[]): string {
  const phrases = [...new Set(calls.map(({ toolName }) => toolName))].map((tool) => {
    const view = viewOf(tool);
    const own = calls.filter(({ toolName }) => toolName === tool);
    const titles = new Set(
      own.map(({ input, output }) => view?.title((input ?? {}) as CallInput, true, output) ?? tool),
    );
    if (titles.size > 1) return view?.several?.(titles.size) ?? [...titles].join(" · ");
    return [...titles, ...(own.length > 1 ? [`×${own.length}`] : [])].join(" ");
  });
  return phrases.join(" · ");
}

/** `children` has one view for each part. They stay mounted, so a card that is being read stays as the fold grows over it. */
export function CallFolds({ parts, children }: { parts: Part[]; children: ReactNode[] }): ReactNode {
  const [opened, setOpened] = useState<Record<number, boolean>>({});
  const folds = foldsOf(parts);
  return children.map((view, at) => {
    if (!view) return null;
    const fold = folds.find(({ first, last }) => first <= at && at <= last);
    const isOpen = Boolean(fold && opened[fold.first]);
    return (
      <Fragment key={at}>
        {fold?.first === at && (
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => setOpened({ ...opened, [at]: !isOpen })}
            className="flex w-fit max-w-full items-center gap-1 rounded-md text-muted text-sm/6 hover:text-ink"
          >
            <ChevronRight className={cx("-ml-1 transition-transform", isOpen && "rotate-90")} />
            <span className="truncate">{summaryOf(fold.calls)}</span>
          </button>
        )}
        <div className={fold ? cx("pl-4", !isOpen && "hidden has-[details[open]]:block") : "contents"}>{view}</div>
      </Fragment>
    );
  });
}
