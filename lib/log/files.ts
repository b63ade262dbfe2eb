// A branch's files: the fold of what its runs attached and wrote, and of what a person edited or undid between them.
import { Refusal } from "../protocol/errors.ts";
import type { FileChange, FileRef, FileVersion, SharedVersion } from "../protocol/files.ts";
import { cleanName } from "../util/file-names.ts";
import type { EventBody, RunEvent } from "./events.ts";
import type { Run } from "./run.ts";
import { unwrapped } from "./sub-agents.ts";

export type RunEvents = Pick<Run, "id" | "events">;

export type FileHistory = {
  /** By name, oldest first. */
  versions: Map<string, FileVersion[]>;
  /** The runs whose changes are undone now. */
  undone: Set<string>;
};

type NamedVersion = FileVersion & { name: string };

function versionsIn(event: RunEvent, runId: string): NamedVersion[] {
  const { at } = event;
  switch (event.type) {
    case "run.started":
      return event.message.parts.flatMap((part) =>
        part.type === "file" ? { name: part.file.name, file: part.file, by: "attachment", at, runId } : [],
      );
    case "files.written":
      return event.changes.map(({ file }) => ({ name: file.name, file, by: "model", at, runId }));
    case "child.event":
      return versionsIn(unwrapped(event), runId);
    case "file.edited":
      return [{ name: event.file.name, file: event.file, by: "person", at }];
    case "changes.undone":
      return event.files.map((put) => ({ ...put, by: event.redo ? "redo" : "undo", at, runId: event.runId }));
    default:
      return [];
  }
}

/** The numbers of the events that `foldFiles` needs, where the first of these has the number `first`. */
export const fileEventNumbers = (events: RunEvent[], first = 0): number[] =>
  events.flatMap((event, index) =>
    event.type === "changes.undone" || versionsIn(event, "").length > 0 ? first + index : [],
  );

/** Every branch begins with the `shared` versions, oldest first. */
export function foldFiles(shared: SharedVersion[], branch: RunEvents[]): FileHistory {
  const history: FileHistory = { versions: new Map(), undone: new Set() };
  function add({ name, ...version }: NamedVersion): void {
    const versions = history.versions.get(name) ?? [];
    versions.push(version);
    history.versions.set(name, versions);
  }
  for (const { file, at } of shared) add({ name: file.name, file, by: "earlier", at });
  const sharedIds = new Set(shared.map(({ file }) => file.id));
  for (const { id, events } of branch) {
    for (const event of events) {
      for (const version of versionsIn(event, id)) {
        // Such an attachment has its place among the shared versions, perhaps behind one that replaced it.
        if (version.by !== "attachment" || !sharedIds.has(version.file?.id ?? "")) add(version);
      }
      if (event.type === "changes.undone") history.undone[event.redo ? "delete" : "add"](event.runId);
    }
  }
  return history;
}

/** By name. */
export function currentFiles({ versions }: FileHistory): FileRef[] {
  return [...versions.keys()].sort().flatMap((name) => versions.get(name)?.at(-1)?.file ?? []);
}

/** The first release let some direction marks into names, so a name is also looked for as it is given. */
export const versionsOf = ({ versions }: FileHistory, name: string): FileVersion[] =>
  versions.get(cleanName(name)) ?? versions.get(name) ?? [];

export const currentFile = (history: FileHistory, name: string): FileRef | undefined =>
  versionsOf(history, name).at(-1)?.file;

export function changedSince(names: string[], consequence: string): Refusal {
  const list = new Intl.ListFormat("en").format(names.map((name) => `“${name}”`));
  return new Refusal("conflict", `${list} ${names.length > 1 ? "have" : "has"} been changed since, so ${consequence}.`);
}

export const onAnotherBranch = (): Refusal =>
  new Refusal("conflict", "That answer is on another branch. Select it first.");

/** Takes back a run's changes, or with `redo` brings them back: all of them, or it refuses. */
export function undoChanges(
  history: FileHistory,
  runId: string,
  changes: FileChange[],
  redo: boolean,
  others: string[] = [],
): EventBody | undefined {
  if (!changes.every(({ file }) => versionsOf(history, file.name).some((version) => version.runId === runId)))
    throw onAnotherBranch();
  if (history.undone.has(runId) !== redo) return undefined;
  const changed = changes
    .filter(({ file, previous }) => currentFile(history, file.name)?.id !== (redo ? previous : file)?.id)
    .map(({ file }) => file.name);
  if (changed.length > 0) throw changedSince(changed, `nothing was ${redo ? "redone" : "undone"}`);
  const files = changes.map(({ file, previous }) => ({ name: file.name, file: redo ? file : previous }));
  return { type: "changes.undone", runId, redo, files, ...(others.length > 0 && { others }) };
}
