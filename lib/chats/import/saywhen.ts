import { cleanOptions } from "../../db/chat-rows.ts";
import { importedFile } from "../../files/exported-file.ts";
import { foldRun } from "../../log/run.ts";
import { openCalls } from "../../log/schedule.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import { isActive } from "../../protocol/receipt.ts";
import { endedEvents } from "../ended-events.ts";
import { ExportedChat } from "../export/export-format.ts";
import { providerHere } from "../export/provider-marks.ts";
import { type ImportedChat, type ImportedRun, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";

function checkedRun(run: ImportedRun): ImportedRun {
  const events = endedEvents(foldRun(run.id, run.events));
  const ended = foldRun(run.id, events);
  const endings = events.filter((event) => event.type === "run.ended");
  if (isActive(ended.status) || endings.length > 1 || openCalls(ended).length > 0) {
    throw new Error(`run ${run.id} does not end properly`);
  }
  return { ...run, events };
}

/** Refuses a parent that is missing, and so a ring too. */
function parentsFirst(runs: ImportedRun[]): ImportedRun[] {
  const children = new Map<string | undefined, ImportedRun[]>();
  for (const run of runs) children.set(run.parent, [...(children.get(run.parent) ?? []), run]);
  const ordered = new Set(children.get(undefined));
  for (const run of ordered) for (const child of children.get(run.id) ?? []) ordered.add(child);
  if (new Set([...ordered].map((run) => run.id)).size !== runs.length) throw new Error("its runs do not form a tree");
  return [...ordered];
}

/** The first release's exports have no mark. Each step names the provider that it went to, by its fingerprint. */
function lastFingerprint(runs: ImportedRun[]): string | undefined {
  const step = runs.flatMap(({ events }) => events).findLast((event) => event.type === "step.started");
  return /^([\da-f]{16})\//.exec(step?.origin ?? "")?.[1];
}

export function readSaywhen(item: unknown, connected: ProviderAddress[], leaveOut: LeaveOut): ImportedChat {
  const { id, origin, options, providerMark, createdAt, updatedAt, head, runs, files, ...asItIs } =
    ExportedChat.parse(item);
  // Anyone can write such a file, and here a name may belong to another tool. Only a person can allow one.
  for (const _ of options.allowedTools) leaveOut(LEFT_OUT.allowedTools);
  const { provider, isAbsent } = providerHere(options.provider, providerMark ?? lastFingerprint(runs), connected);
  if (isAbsent) leaveOut(LEFT_OUT.provider);
  const row: ImportedChat["row"] = {
    options: cleanOptions({ ...options, provider, allowedTools: undefined }),
    ...asItIs,
    createdAt: new Date(createdAt),
    updatedAt: new Date(updatedAt),
  };
  return {
    id,
    origin,
    row,
    head,
    runs: parentsFirst(runs).map(checkedRun),
    files: files.map((file) => ({ id: file.id, load: () => importedFile(file) })),
  };
}
