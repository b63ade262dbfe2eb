import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { DISK_FULL, isDiskFull, isOutage } from "../../db/errors.ts";
import type { MemoryStore } from "../../memory/store.ts";
import { importProjects, type ProjectImport } from "../../projects/transfer/import-projects.ts";
import type { PreferencesBody } from "../../protocol/accounts.ts";
import type { ImportReport, ImportUpdate } from "../../protocol/chats.ts";
import { isRefusal, Refusal } from "../../protocol/errors.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import { importSchedules } from "../../schedules/transfer.ts";
import { cleanTitle } from "../change-chat.ts";
import type { Exporter } from "../export/export-json.ts";
import { textStream } from "../text-stream.ts";
import { adoptMemories } from "./adopt-memories.ts";
import { preferencesToAdopt } from "./adopt-preferences.ts";
import { type Archive, openArchive } from "./archive.ts";
import { readChatGpt } from "./chatgpt.ts";
import { readClaude } from "./claude.ts";
import { fromForeign } from "./foreign-chat.ts";
import { type ImportedChat, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { jsonItems } from "./json-items.ts";
import { isLibreChat, readLibreChat } from "./librechat.ts";
import { isOpenWebUi, readOpenWebUi } from "./open-webui.ts";
import { describeOtherFile, has, NOT_AN_EXPORT, WHAT_TO_CHOOSE } from "./other-files.ts";
import { readSaywhen } from "./saywhen.ts";
import { storeChat } from "./store-chat.ts";

export type Importer = Exporter & {
  setPreferences(userId: string, change: PreferencesBody): Promise<void>;
  memories: MemoryStore;
  onError(error: unknown): void;
};

const PROGRESS_EVERY_MS = 100;
const MOST_EXAMPLES = 3;

/** Each app is known by the field that holds a chat's messages. */
function readerFor(
  item: unknown,
  archive: Archive,
  providers: ProviderAddress[],
): ((leaveOut: LeaveOut) => ImportedChat) | undefined {
  if (has(item, "runs")) return (leaveOut) => readSaywhen(item, providers, leaveOut);
  if (has(item, "mapping")) return (leaveOut) => fromForeign(readChatGpt(item, archive.findAsset, leaveOut), leaveOut);
  if (has(item, "chat_messages")) return (leaveOut) => fromForeign(readClaude(item, leaveOut), leaveOut);
  if (isOpenWebUi(item)) return (leaveOut) => fromForeign(readOpenWebUi(item, leaveOut), leaveOut);
  if (isLibreChat(item)) return (leaveOut) => fromForeign(readLibreChat(item, leaveOut), leaveOut);
  return undefined;
}

function note(report: ImportReport, what: string, item?: unknown): void {
  let entry = report.leftOut.find((known) => known.what === what);
  if (!entry) {
    entry = { what, count: 0, examples: [] };
    report.leftOut.push(entry);
  }
  entry.count++;
  const name = has(item, "title") ? item.title : has(item, "name") && item.name;
  const title = typeof name === "string" ? cleanTitle(name) : "";
  if (title && entry.examples.length < MOST_EXAMPLES && !entry.examples.includes(title)) entry.examples.push(title);
}

/** Gives what it had to leave out. One chat that cannot be read costs no other. */
async function importChat(
  { database, userId }: Importer,
  read: (leaveOut: LeaveOut) => ImportedChat,
  projects: ProjectImport,
  report: ImportReport,
): Promise<string[]> {
  const leftOut: string[] = [];
  const leaveOut: LeaveOut = (what) => void leftOut.push(what);
  let chat: ImportedChat;
  try {
    chat = read(leaveOut);
  } catch {
    return [LEFT_OUT.unreadable];
  }
  if (chat.runs.length === 0) return [leftOut.includes(LEFT_OUT.detached) ? LEFT_OUT.unreadable : LEFT_OUT.empty];
  const stored = await storeChat(database, userId, await projects.place(chat), leaveOut);
  if (stored === "busy") return [LEFT_OUT.busy];
  report[stored]++;
  if (stored === "unchanged") return [];
  // A chat that was here already keeps its own options.
  return stored === "added"
    ? leftOut
    : leftOut.filter((what) => what !== LEFT_OUT.allowedTools && what !== LEFT_OUT.provider);
}

/** What is left of an object once its list of chats has been read. */
const isWrapper = (item: unknown): boolean => has(item, "chats") || has(item, "conversations");

/** False if the wrapper has none. */
async function importPreferences(importer: Importer, wrapper: unknown, report: ImportReport): Promise<boolean> {
  if (!has(wrapper, "preferences") || !has(wrapper, "format") || wrapper.format !== "saywhen") return false;
  const { database, userId, providers } = importer;
  const leaveOut: LeaveOut = (what) => note(report, what);
  const change = await preferencesToAdopt(database.orm, userId, wrapper.preferences, providers, leaveOut);
  if (Object.keys(change).length > 0) {
    await importer.setPreferences(userId, change);
    report.preferences = Object.keys(change) as ImportReport["preferences"];
  }
  return true;
}

async function importMemories({ memories, userId }: Importer, wrapper: unknown, report: ImportReport): Promise<void> {
  if (!has(wrapper, "format") || wrapper.format !== "saywhen" || !has(wrapper, "memories")) return;
  if (!Array.isArray(wrapper.memories) || wrapper.memories.length === 0) return;
  report.memories = await adoptMemories(memories, userId, wrapper.memories, (what) => note(report, what));
}

function problemOf(error: unknown): string {
  if (isRefusal(error)) return error.message;
  if (isDiskFull(error)) return DISK_FULL;
  const cause = isOutage(error) ? "The database is out of reach." : "Something went wrong; see the server's log.";
  return `${cause} Import the file again to get the rest.`;
}

async function* importArchive(importer: Importer, archive: Archive): AsyncGenerator<ImportUpdate> {
  const report: ImportReport = { added: 0, updated: 0, unchanged: 0, leftOut: [] };
  const size = archive.documents.reduce((sum, document) => sum + document.size, 0);
  const projects = importProjects(importer, report);
  let bytesRead = 0;
  let chats = 0;
  let hasPreferences = false;
  let lastProgress = 0;
  function* progress(): Generator<ImportUpdate> {
    if (Date.now() - lastProgress < PROGRESS_EVERY_MS) return;
    lastProgress = Date.now();
    yield { type: "progress", fraction: bytesRead / size, chats };
  }
  try {
    for (const document of archive.documents) {
      for await (const item of jsonItems(document, (bytes) => (bytesRead += bytes))) {
        if (await projects.take(item, (what) => note(report, what, item))) {
          yield* progress();
          continue;
        }
        const other = describeOtherFile(item);
        if (other && chats === 0) throw new Refusal("malformed", other);
        const read = other ? undefined : readerFor(item, archive, importer.providers);
        if (!read && isWrapper(item)) {
          if (await importPreferences(importer, item, report)) hasPreferences = true;
          if (has(item, "schedules") && has(item, "format") && item.format === "saywhen") {
            report.schedules = await importSchedules(importer, item.schedules, (what) => note(report, what));
          }
          await importMemories(importer, item, report);
          continue;
        }
        for (const what of read ? await importChat(importer, read, projects, report) : [LEFT_OUT.unreadable])
          note(report, what, item);
        if (!read) continue;
        chats++;
        yield* progress();
      }
    }
  } catch (error) {
    if (chats === 0 && !report.projects) throw error;
    if (!isRefusal(error)) importer.onError(error);
    report.problem = problemOf(error);
  }
  if (
    chats === 0 &&
    !report.projects &&
    !hasPreferences &&
    report.schedules === undefined &&
    report.memories === undefined
  ) {
    const isOther = report.leftOut.length > 0;
    throw new Refusal("malformed", isOther ? NOT_AN_EXPORT : `There are no chats in this file. ${WHAT_TO_CHOOSE}`);
  }
  for (const _ of archive.otherData) note(report, LEFT_OUT.projects);
  yield { type: "report", report };
}

/**
 * Until its first update it has changed nothing, and throws a `Refusal` for a file that is no export. Later faults
 * end it with a report. A caller that stops reading stops the import, after a whole chat.
 */
export async function* importChats(
  importer: Importer,
  upload: AsyncIterable<Uint8Array>,
): AsyncGenerator<ImportUpdate> {
  await importer.database.requireRoom();
  const folder = await mkdtemp(join(tmpdir(), "saywhen-import-"));
  let archive: Archive | undefined;
  try {
    const path = join(folder, "upload");
    await pipeline(upload, createWriteStream(path));
    archive = await openArchive(path);
    yield* importArchive(importer, archive);
  } finally {
    archive?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** A line of JSON for each update. The first is awaited, so that a refusal still gets its status. */
export async function importResponse(updates: AsyncGenerator<ImportUpdate>, signal: AbortSignal): Promise<Response> {
  const first = await updates.next();
  // A client that has left already never reads the reply, and so never cancels it.
  const end = (): Promise<IteratorResult<ImportUpdate>> => updates.return(undefined);
  if (signal.aborted) await end();
  else signal.addEventListener("abort", end, { once: true });
  async function* lines(): AsyncGenerator<string> {
    if (!first.done) yield `${JSON.stringify(first.value)}\n`;
    for await (const update of updates) yield `${JSON.stringify(update)}\n`;
  }
  const headers = {
    "content-type": "application/x-ndjson",
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",
  };
  return new Response(textStream(lines()), { headers });
}
