import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ProgressBar } from "@/components/ui/layout.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { plural } from "@/lib/client/format.ts";
import type { ImportState } from "@/lib/client/import-chats.ts";
import type { ImportReport } from "@/lib/protocol/chats.ts";

const PREFERENCES = {
  instructions: "your instructions",
  onDisconnect: "what happens when you close the page",
  defaultModel: "your default model",
  maxCost: "your cost limit for an answer",
  memory: "whether memory is on",
};

function summaryOf({
  added,
  updated,
  unchanged,
  preferences,
  projects,
  schedules = 0,
  memories = 0,
}: ImportReport): string {
  const sentences = [
    added > 0 ? `Imported ${plural(added, "chat")}.` : "No new chats.",
    updated > 0 && `Added new turns to ${plural(updated, "chat")}.`,
    unchanged > 0 && `${plural(unchanged, "chat")} ${unchanged === 1 ? "was" : "were"} here already.`,
    projects?.projects && `Added ${plural(projects.projects, "project")}.`,
    projects?.files && `Added ${plural(projects.files, "file")} to projects.`,
    schedules > 0 && `Added ${plural(schedules, "schedule")}, paused.`,
    memories > 0 && `Added ${memories} ${memories === 1 ? "memory" : "memories"}.`,
    preferences &&
      `Also set from the file: ${new Intl.ListFormat("en").format(preferences.map((name) => PREFERENCES[name]))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function Report({ report }: { report: ImportReport }): ReactNode {
  return (
    <>
      <Notice tone={report.problem ? "warn" : "good"}>
        {summaryOf(report)} {report.problem}
      </Notice>
      {report.leftOut.length > 0 && (
        <table className="w-full table-fixed text-sm">
          <caption className="pb-1.5 text-left font-medium">Left out</caption>
          <tbody>
            {report.leftOut.map(({ what, count, examples }) => (
              <tr key={what} className="border-t align-baseline">
                <th scope="row" className="py-2 text-left font-normal">
                  {what}
                  {examples.length > 0 && (
                    <span className="block truncate text-[0.8125rem] text-muted">
                      In {examples.map((title) => `“${title}”`).join(", ")}
                    </span>
                  )}
                </th>
                <td className="w-16 text-right tabular-nums">{count.toLocaleString()}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

export function ImportStatus({ state }: { state: ImportState }): ReactNode {
  if (state.phase === "idle") return null;
  if (state.phase === "done") return <Report report={state.report} />;
  if (state.phase === "failed") return <Notice tone="error">{state.message}</Notice>;
  if (state.phase === "cancelled") {
    return <Notice>Import cancelled. Chats that had arrived stay; choose the file again to get the rest.</Notice>;
  }
  const doing = state.phase === "uploading" ? "Uploading" : "Importing";
  return (
    <div className="flex items-center gap-4">
      <div className="flex min-w-0 grow flex-col gap-2 text-sm">
        <div className="flex justify-between gap-3">
          <p role="status" className="truncate">
            {doing} {state.name}
          </p>
          <p className="shrink-0 text-muted tabular-nums">
            {state.chats > 0 ? plural(state.chats, "chat") : `${Math.floor(state.fraction * 100)}%`}
          </p>
        </div>
        <ProgressBar label={doing} value={state.fraction} />
      </div>
      <Button size="sm" onClick={state.cancel}>
        Cancel
      </Button>
    </div>
  );
}
