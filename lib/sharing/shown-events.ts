// What of a branch's log a reader may have. Each event is built anew from the fields that are shown, so a field or an
// event that is added to the log later stays private until it is listed here.
import { settle } from "../log/decisions.ts";
import type { EventBody, EventOf, RunEvent } from "../log/events.ts";
import type { RunEvents } from "../log/files.ts";
import { type Call, callOf, foldRun, type Run } from "../log/run.ts";
import { findingsIn } from "../log/sources.ts";
import { allCalls } from "../log/sub-agents.ts";
import { citedIn } from "../protocol/citations.ts";
import type { FileRef } from "../protocol/files.ts";
import type { Answer, Ending, Hook } from "../protocol/receipt.ts";
import type { Source } from "../protocol/sources.ts";
import { cleanName } from "../util/file-names.ts";

const PERSONAL_TOOLS = new Set(["remember", "forget", "search_chats"]);
/** These read no file, or name each passage that they found. Of other tools, the log does not say what they opened. */
const SHOW_NO_FILE = new Set([
  "ask_user",
  "delegate",
  "fetch_url",
  "search_files",
  "shell",
  "web_search",
  "write_file",
]);

const WITHHELD = "Left out of the shared chat, because it may show files that are not shared.";
const UNCITED = "Passages that no answer cites are left out, unless their file is shared.";

/** `dropped`: there is no trace of it. `withheld`: it keeps its card, without its input and result. */
type Treatment = "shown" | "withheld" | "dropped";

type Walk = {
  chatFileIds: Set<string>;
  /** Tools could open files that a reader may not: a project's, or the stored result of a personal call. */
  hasPrivateFiles: boolean;
  cited: Set<number>;
  treatments: Map<Call, Treatment>;
  /** The files that the events so far have shown, and the names that stand for one of them now. */
  fileIds: Set<string>;
  names: Set<string>;
};

function citedNumbers(branch: Run[]): Set<number> {
  const [found, cited] = [new Set<number>(), new Set<number>()];
  for (const run of branch) {
    for (const { number } of findingsIn([run])) found.add(number);
    for (const { kind, text } of run.steps.flatMap(({ parts }) => parts))
      if (kind === "text") for (const number of citedIn(text)) if (found.has(number)) cited.add(number);
  }
  return cited;
}

function treatmentOf({ request: { tool, input }, end }: Call, { hasPrivateFiles, names }: Walk): Treatment {
  if (PERSONAL_TOOLS.has(tool)) return "dropped";
  if (!hasPrivateFiles) return "shown";
  // Only a chat's own file can be edited, but a failed attempt may quote another, or list all names.
  if (tool === "edit_file" && end?.outcome === "done") return "shown";
  if (tool === "read_file" || tool === "edit_file")
    return typeof input.name === "string" && names.has(cleanName(input.name)) ? "shown" : "withheld";
  // An MCP server cannot reach any file, and the names of its tools have two underscores.
  return SHOW_NO_FILE.has(tool) || tool.includes("__") ? "shown" : "withheld";
}

function show(walk: Walk, file: FileRef): void {
  if (walk.chatFileIds.has(file.id)) walk.fileIds.add(file.id);
  walk.names.add(file.name);
}

const ifShown = (walk: Walk, file: FileRef | undefined): FileRef | undefined =>
  file && walk.fileIds.has(file.id) ? file : undefined;

function shownSource({ number, title, passage, url, fileId, mediaType, page }: Source, walk: Walk): Source[] {
  const isOfSharedFile = fileId !== undefined && walk.fileIds.has(fileId);
  if (!url && !isOfSharedFile && !walk.cited.has(number)) return [];
  return [{ number, title, passage, url, mediaType, page, fileId: isOfSharedFile ? fileId : undefined }];
}

function shownEnd({ id, outcome, output, files, sources }: EventOf<"call.ended">, call: Call, walk: Walk): EventBody {
  const end = { type: "call.ended", id, outcome } as const;
  if (walk.treatments.get(call) === "withheld") return { ...end, output: WITHHELD };
  // A provider's error may have its address.
  if (call.child?.status === "failed" && outcome === "error") return { ...end, output: "The sub-agent failed." };
  const kept = sources?.flatMap((source) => shownSource(source, walk));
  if (kept && kept.length < (sources?.length ?? 0)) {
    const passages = kept.map(({ title, page, passage }) => ({ file: title, ...(page && { page }), text: passage }));
    return { ...end, output: [...passages, UNCITED], sources: kept.length > 0 ? kept : undefined };
  }
  // The first release's results name files that no other event does.
  for (const file of files ?? []) if (walk.chatFileIds.has(file.id)) show(walk, file);
  return { ...end, output, sources: kept, files: files?.filter((file) => ifShown(walk, file)) };
}

const shownHook = (hook: Hook): Hook => (hook.kind === "approval" ? { kind: "approval" } : hook);

const shownAnswer = (answer: Answer): Answer =>
  "approved" in answer ? { approved: answer.approved, reason: answer.reason } : answer;

const shownEnding = (ending: Ending): Ending =>
  ending.status === "failed" ? { status: "failed", reason: ending.reason } : ending;

function shownOfCall(event: RunEvent, call: Call, walk: Walk): EventBody | undefined {
  const treatment = walk.treatments.get(call) ?? treatmentOf(call, walk);
  walk.treatments.set(call, treatment);
  if (treatment === "dropped") return undefined;
  const { id, tool, input, readOnly, contained, delegates, cutOff } = call.request;
  switch (event.type) {
    case "call.requested":
      return {
        type: event.type,
        id,
        tool,
        input: treatment === "shown" ? input : {},
        readOnly,
        contained,
        delegates,
        cutOff,
      };
    case "hook.requested":
      return { type: event.type, id, hook: shownHook(event.hook) };
    case "hook.answered":
      return { type: event.type, id, answer: shownAnswer(event.answer) };
    case "call.started":
      return { type: event.type, id };
    case "files.written": {
      const { isResult } = event;
      const isWhole = treatment === "shown" && !call.end?.sources?.some((found) => !shownSource(found, walk).length);
      if (isResult && !isWhole) return undefined;
      for (const { file } of event.changes) show(walk, file);
      const changes = event.changes.map(({ file, previous, lines }) => ({
        file,
        previous: ifShown(walk, previous),
        lines,
      }));
      return { type: event.type, id, changes, isResult };
    }
    case "call.ended":
      return shownEnd(event, call, walk);
    case "child.event": {
      const inner = call.child && shownEvent({ ...event.event, at: event.at }, call.child, walk);
      return inner && { type: event.type, id, event: inner };
    }
  }
}

function shownEvent(event: RunEvent, run: Run, walk: Walk): EventBody | undefined {
  switch (event.type) {
    case "run.started":
      for (const part of event.message.parts) if (part.type === "file") show(walk, part.file);
      return { type: event.type, message: event.message };
    case "step.started":
      return { type: event.type, model: event.model, origin: "shared", steers: event.steers, promptTokens: 0 };
    case "part.written":
      return { type: event.type, id: event.id, kind: event.kind, text: event.text };
    case "step.ended":
      return { type: event.type, finish: event.finish, usage: { inputTokens: 0, outputTokens: 0, estimated: true } };
    case "call.requested":
    case "hook.requested":
    case "hook.answered":
    case "call.started":
    case "files.written":
    case "call.ended":
    case "child.event":
      return shownOfCall(event, callOf(run, event.id), walk);
    case "steer.accepted":
      return { type: event.type, id: event.id, text: event.text };
    case "run.ended":
      return { type: event.type, ending: shownEnding(event.ending) };
    case "stop.claimed":
      return { type: event.type };
    case "file.edited":
      show(walk, event.file);
      return { type: event.type, file: event.file };
    case "changes.undone": {
      const files = event.files.map(({ name, file }) => ({ name, file: ifShown(walk, file) }));
      for (const { name, file } of files) walk.names[file ? "add" : "delete"](name);
      return { type: event.type, runId: event.runId, redo: event.redo, files };
    }
  }
}

/** An answer that is still being written ends here, with all that it has so far. */
function ended(run: Run): Run {
  const at = run.events.at(-1)?.at ?? run.startedAt;
  const ending = settle(run, { status: "cancelled", reason: "shared" }).map((event) => ({ ...event, at }));
  return ending.length > 0 ? foldRun(run.id, [...run.events, ...ending]) : run;
}

export type ShownBranch = { runs: RunEvents[]; fileIds: string[] };

export function shownBranch(runs: Run[], chat: { fileIds: string[]; isInProject: boolean }): ShownBranch {
  const branch = runs.map(ended);
  const hasPrivateFiles =
    chat.isInProject ||
    branch.some(({ notes }) => notes.some(({ topic }) => topic === "project")) ||
    branch.flatMap(allCalls).some(({ request, end }) => PERSONAL_TOOLS.has(request.tool) && end?.files);
  const walk: Walk = {
    chatFileIds: new Set(chat.fileIds),
    hasPrivateFiles,
    cited: citedNumbers(branch),
    treatments: new Map(),
    fileIds: new Set(),
    names: new Set(),
  };
  const shown = branch.map((run) => ({
    id: run.id,
    events: run.events.flatMap((event): RunEvent[] => {
      const body = shownEvent(event, run, walk);
      return body ? [{ ...body, at: event.at }] : [];
    }),
  }));
  return { runs: shown, fileIds: [...walk.fileIds] };
}
