import { ChartColumn, FileText, type LucideIcon, Network, Quote, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/lib/client/api.ts";
import { sendDraft } from "@/lib/client/chat/runs.ts";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { CAFE, NOTES, SALES, type Sample } from "@/lib/protocol/demo-samples.ts";
import type { FileRef } from "@/lib/protocol/files.ts";

/** The demo model goes by one word of each `text`. */
const JOBS: { Icon: LucideIcon; text: string; hint: string; samples?: Sample[] }[] = [
  {
    Icon: ChartColumn,
    text: "Chart these sales by month",
    hint: "From an untidy CSV to a clean workbook",
    samples: [SALES],
  },
  { Icon: FileText, text: "Write a long document", hint: "Watch it grow, stop it, edit it" },
  { Icon: Undo2, text: "Rename our café in these files", hint: "Stop it half-way, then undo", samples: CAFE },
  { Icon: Quote, text: "Cite the rules for our terrace", hint: "An answer with sources", samples: NOTES },
  { Icon: Network, text: "Plan a party with three sub-agents", hint: "One Stop ends them all" },
];

const BASICS = ["A slow answer", "A long tool call", "An approval", "A question", "Markdown"];

const upload = ({ name, content }: Sample): Promise<FileRef> =>
  api(`/api/files?${new URLSearchParams({ name })}`, { body: new Blob([content]) });

/** Messages that the demo model has a script for. */
export function Starters({ session }: { session: Session }): ReactNode {
  const { busy, run } = useAction();
  const start = (text: string, samples: Sample[] = []): Promise<void> =>
    run(() =>
      Promise.all(samples.map(upload)).then(
        (files) => sendDraft(session, { text, files }),
        (error: unknown) => report(session, error),
      ),
    );
  return (
    <fieldset disabled={busy} className="mt-3 min-w-0 text-sm">
      <ul className="divide-y overflow-hidden rounded-xl border bg-raised">
        {JOBS.map(({ Icon, text, hint, samples }) => (
          <li key={text}>
            <button
              type="button"
              onClick={() => start(text, samples)}
              className="flex w-full items-center gap-3 px-3.5 py-2 text-left -outline-offset-2 hover:bg-wash"
            >
              <Icon className="text-accent" />
              <span>
                {text} <span className="block text-muted text-xs">{hint}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
      <ul className="mt-3 flex flex-wrap gap-1.5 text-[0.8125rem]">
        {BASICS.map((text) => (
          <li key={text}>
            <button type="button" onClick={() => start(text)} className="rounded-full border px-3 py-1.5 hover:bg-wash">
              {text}
            </button>
          </li>
        ))}
      </ul>
    </fieldset>
  );
}
