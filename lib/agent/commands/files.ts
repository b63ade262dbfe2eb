// What a person does with the selected branch's files: list them, save their own version, and undo a run's changes.
import { buffer } from "node:stream/consumers";
import type { ChatState } from "../../db/chat-rows.ts";
import { loadFileEvents } from "../../db/read-runs.ts";
import { appendFileEdit } from "../../db/write-runs.ts";
import { effectsOf } from "../../log/effects.ts";
import type { EventBody } from "../../log/events.ts";
import {
  changedSince,
  currentFile,
  currentFiles,
  type FileHistory,
  foldFiles,
  onAnotherBranch,
  undoChanges,
  versionsOf,
} from "../../log/files.ts";
import { Refusal } from "../../protocol/errors.ts";
import type { BranchFiles, FileRef, FileVersion, UndoResult } from "../../protocol/files.ts";
import { cleanName } from "../../util/file-names.ts";
import type { FileEdit } from "../agent.ts";
import type { Undoable } from "../extension.ts";
import { loadLive } from "../ownership/non-owner.ts";
import type { Scope } from "../runtime.ts";
import { findChat, requireChat, requireRun } from "./chat-access.ts";

async function historyOf({ runtime, chatId, userId }: Scope, chat: ChatState | undefined): Promise<FileHistory> {
  const [shared, branch] = await Promise.all([
    runtime.files.ofChat(chatId, userId).shared(),
    chat?.headKey ? loadFileEvents(runtime.database, chat.headKey) : [],
  ]);
  return foldFiles(shared, branch);
}

export async function listFiles(scope: Scope): Promise<BranchFiles> {
  const history = await historyOf(scope, await findChat(scope));
  return { files: currentFiles(history), undone: [...history.undone] };
}

export async function fileVersions(scope: Scope, name: string): Promise<FileVersion[]> {
  return versionsOf(await historyOf(scope, await requireChat(scope)), name);
}

/** Appends what `decide` gives to the branch's last run. If anything else got in first, it decides again. */
async function editFiles(
  scope: Scope,
  decide: (history: FileHistory, chat: ChatState) => Promise<EventBody | undefined>,
): Promise<void> {
  for (;;) {
    const chat = await requireChat(scope);
    if (!chat.headKey) throw new Refusal("conflict", "This chat has no message yet. Attach the file to the first.");
    const head = await loadLive(scope, chat.headKey);
    const active = chat.activeKey && chat.activeKey !== head.key ? await loadLive(scope, chat.activeKey) : head;
    if (!head.run.end || !active.run.end)
      throw new Refusal("conflict", "This chat has a run going. Stop it, or wait for it to end, and try again.");
    const event = await decide(await historyOf(scope, chat), chat);
    if (!event || (await appendFileEdit(scope.runtime.database, scope.chatId, head, { ...event, at: Date.now() })))
      return;
  }
}

export async function saveFile(
  scope: Scope,
  { name, content, base }: FileEdit,
  signal?: AbortSignal,
): Promise<FileRef> {
  const stored = scope.runtime.files.ofChat(scope.chatId, scope.userId, signal);
  const holdsContent = async ({ id, size }: FileRef): Promise<boolean> =>
    size === content.length && (await buffer(stored.bytes(id))).equals(content);
  let added: FileRef | undefined;
  let same: FileRef | undefined;
  await editFiles(scope, async (history) => {
    const current = currentFile(history, name);
    same = current && (await holdsContent(current)) ? current : undefined;
    if (same) return undefined;
    if (base === "none" && current) throw new Refusal("conflict", `There is already a file named “${current.name}”.`);
    if (base && base !== (current?.id ?? "none")) throw changedSince([cleanName(name)], "your version was not saved");
    // No bytes say nothing of a file's kind, and whoever empties a file in an editor means it to stay text.
    added ??= await stored.add({ name, content: content.length > 0 ? content : "" });
    return { type: "file.edited", file: added };
  });
  return (same ?? added) as FileRef;
}

export async function undo(scope: Scope, runId: string, redo = false): Promise<UndoResult> {
  let result: UndoResult = { restored: [], kept: [] };
  let others: Undoable[] = [];
  const { runtime, chatId } = scope;
  await editFiles(scope, async (history, chat) => {
    const { run } = await requireRun(scope, chat, runId);
    const { changes, kept } = effectsOf(run);
    others = runtime.extensions.flatMap((extension) => extension.undoable?.(run) ?? []);
    result = { restored: changes.map(({ file }) => file.name), kept };
    if (changes.length === 0) {
      if (others.length === 0) return undefined;
      const branch = await runtime.branches.load(chatId, chat.headKey as string);
      if (!branch.some((stored) => stored.run.id === runId)) throw onAnotherBranch();
    }
    return undoChanges(
      history,
      runId,
      changes,
      redo,
      others.map(({ what }) => what),
    );
  });
  // Only once the files could be put back. If the process dies here, asking again completes it.
  for (const other of others) await other.apply(scope, redo);
  return result;
}
