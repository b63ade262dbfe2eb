// A chat's files, held against what the model wrote, what the receipts say, and what the user undid.
import { isDeepStrictEqual } from "node:util";
import type { BranchFiles, FileRef, FileVersion } from "../lib/protocol/files.ts";
import type { CallMetadata } from "../lib/protocol/messages.ts";
import { FILE_NAMES } from "./model.ts";
import { read } from "./people.ts";
import { insist, type Turn } from "./requests.ts";
import { allOf, callsOf, type Stored, type StoredCall, seenIn } from "./stored.ts";
import { treeOf, type Witnessed, type WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

/** The id of each name's version. */
type Folder = Record<string, string | undefined>;
type Change = { name: string; before?: string; after?: string };
type Audit = { world: World; get<T>(path: string): Promise<T | undefined> };

const folderOf = (files: FileRef[]): Folder =>
  Object.fromEntries(FILE_NAMES.map((name) => [name, files.find((file) => file.name === name)?.id]));

/** After a turn, the user may undo any answer that changed a file, and redo it. */
export async function undoAndRedo(turn: Turn): Promise<void> {
  const { world, chat, run, dice } = turn;
  const writers = chat.runs.filter(({ sightings }) => sightings.some(({ receipt }) => receipt?.changes));
  if (writers.length === 0 || dice.chance(0.5)) return;
  const runId = dice.pick(writers).id;
  for (const redo of dice.pick([[false], [false, true], [true]])) {
    const { status, text } = await insist(turn, "POST", `/api/chat/${chat.id}/undo`, { runId, redo });
    if (status === 200) {
      const { files } = (await insist(turn, "GET", `/api/chats/${chat.id}/files`)).json;
      run.undos.push({ runId, redo, files });
    } else if (text.includes("changed since")) run.undos.push({ runId, redo });
    // A run that was shown as lost counts as going until its lease is over.
    else if (!text.includes("has a run going")) world.report("files", runId, `Undo got ${status}: ${text}`);
  }
}

/** Gives the versions that the call says it made. */
async function checkWrite({ world, get }: Audit, run: Witnessed, { part, outcome }: StoredCall): Promise<FileRef[]> {
  const report = (what: string): void => world.report("files", run.id, what);
  const { content = "" } = part.input as { content?: string };
  const { changes = [], cutOff } = (part.toolMetadata ?? {}) as CallMetadata;
  const label = content.split(".")[0] as string;
  const written = run.writes.get(label) ?? "";
  world.count(cutOff ? "file: draft cut off" : `file: write ${outcome}`);
  if (!written.startsWith(content)) report(`The model never wrote "…${content.slice(-40)}".`);
  for (const seen of seenIn(run, part.toolCallId)) {
    const lost = seen.match(/u[\w-]+\.\d+ /g)?.find((word) => !content.includes(word));
    if (lost) report(`A user saw "${lost}" in a draft, and it is not stored.`);
  }
  const mayHaveWritten = outcome === "interrupted" || outcome === "error";
  if (changes.length !== (outcome === "done" ? 1 : 0) && !(mayHaveWritten && changes.length === 1)) {
    report(`${label} is ${outcome}, with ${changes.length} changes.`);
  }
  for (const { file } of changes) {
    if ((await get(`/api/files/${file.id}`)) !== written) report(`${file.name} does not hold what ${label} wrote.`);
  }
  return changes.map(({ file }) => file);
}

/** Gives what the run did to `folder`. Sub-agents write side by side, so only `versions` tells which was last. */
async function checkRun(audit: Audit, stored: Stored, folder: Folder, versions: FileVersion[]): Promise<Change[]> {
  const { run, receipt } = stored;
  const report = (what: string): void => audit.world.report("files", run.id, what);
  const claimed: FileRef[] = [];
  for (const each of allOf(stored)) {
    for (const call of callsOf(each)) {
      if (call.part.toolName === "write_file") claimed.push(...(await checkWrite(audit, each.run, call)));
    }
  }
  const made = versions.flatMap(({ by, runId, file }) => (by === "model" && runId === run.id && file) || []);
  const idsOf = (files: FileRef[]): string[] => files.map(({ id }) => id).sort();
  if (!isDeepStrictEqual(idsOf(made), idsOf(claimed))) {
    report(`Its calls name ${claimed.length} versions, which are not the ${made.length} that it made.`);
  }
  const last = folderOf(made.toReversed());
  const changes = FILE_NAMES.flatMap((name) => (last[name] ? { name, before: folder[name], after: last[name] } : []));
  const expected = changes.map(({ name, before }) => `${before ? "changed" : "created"} ${name}`).sort();
  const said = (receipt.changes ?? []).map(({ name, kind }) => `${kind} ${name}`).sort();
  if (!isDeepStrictEqual(said, expected)) report(`It has [${expected}], and its receipt says [${said}].`);
  return changes;
}

/** Plays the chat's writes and undos again, and compares the files at each undo and at the end. */
export async function checkFiles(world: World, chat: WitnessedChat, stored: Stored[]): Promise<void> {
  if (chat.runs.flatMap(treeOf).every(({ writes }) => writes.size === 0)) return;
  const audit: Audit = { world, get: (path) => read(world.replicas[1].app, chat.person, path) };
  const versions: FileVersion[] = [];
  for (const name of FILE_NAMES) {
    const reply = await audit.get<{ versions: FileVersion[] }>(`/api/chats/${chat.id}/files/versions?name=${name}`);
    versions.push(...(reply?.versions ?? []));
  }
  const folder = folderOf([]);
  const changesOf = new Map<string, Change[]>();
  const undone = new Set<string>();
  const report = (what: string): void => world.report("files", chat.id, what);

  for (const run of chat.runs) {
    const its = stored.find((each) => each.run === run);
    changesOf.set(run.id, its ? await checkRun(audit, its, folder, versions) : []);
    for (const { name, after } of changesOf.get(run.id) ?? []) folder[name] = after;
    for (const { runId, redo, files } of run.undos) {
      const deed = redo ? "redo" : "undo";
      const changes = undone.has(runId) === redo ? (changesOf.get(runId) ?? []) : [];
      const fits = changes.every(({ name, before, after }) => folder[name] === (redo ? before : after));
      world.count(`file: ${deed} ${(!files && "refused") || (changes.length > 0 ? "done" : "changed nothing")}`);
      if (fits !== Boolean(files))
        report(`The ${deed} of ${runId} was ${files ? "done over a later change" : "refused"}.`);
      if (!files) continue;
      for (const { name, before, after } of changes) folder[name] = redo ? after : before;
      undone[redo ? "delete" : "add"](runId);
      if (!isDeepStrictEqual(folderOf(files), folder)) report(`The ${deed} of ${runId} left the wrong versions.`);
    }
  }
  const now = await audit.get<BranchFiles>(`/api/chats/${chat.id}/files`);
  if (!isDeepStrictEqual(folderOf(now?.files ?? []), folder)) report("Its files are not those of its receipts.");
  if (!isDeepStrictEqual(new Set(now?.undone), undone))
    report(`[${now?.undone}] are undone, and not [${[...undone]}].`);
}
