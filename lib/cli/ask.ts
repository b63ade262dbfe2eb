import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { FileUIPart } from "ai";
import { SettingChanges } from "../protocol/chat-options.ts";
import { citedAmong, citedIn, referenceTo } from "../protocol/citations.ts";
import { messageOf } from "../protocol/errors.ts";
import { toFilePart } from "../protocol/files.ts";
import type { Receipt } from "../protocol/receipt.ts";
import type { ChatBody } from "../protocol/requests.ts";
import { addressOf } from "../settings/hosts.ts";
import { seconds, urlOf, webAddress } from "../settings/kinds.ts";
import { readEnvironment } from "../settings/read-environment.ts";
import { readSettings } from "../settings/read-settings.ts";
import { readVariables } from "../settings/variables.ts";
import { type Ask, answerHooks, openTerminal } from "./answer-hooks.ts";
import { type Command, EXIT, UsageError } from "./command.ts";
import { describeReceipt, endLine, note, show, write } from "./display.ts";
import { pipedInput } from "./piped-input.ts";
import { type RemoteChat, remoteChat } from "./remote-chat.ts";

const OPTIONS = {
  url: { type: "string" },
  key: { type: "string" },
  chat: { type: "string" },
  file: { type: "string", multiple: true },
  model: { type: "string" },
  effort: { type: "string" },
  temperature: { type: "string" },
  "max-output-tokens": { type: "string" },
  "max-cost": { type: "string" },
  timeout: { type: "string" },
  json: { type: "boolean" },
} as const;

const EXIT_OF_STATUS = {
  completed: EXIT.done,
  blocked: EXIT.blocked,
  cancelled: EXIT.cancelled,
  failed: EXIT.failed,
  running: EXIT.failed,
};

/** If Stop gets no reply by then, exiting closes the connection, which cancels the run too. */
const STOP_MS = 3500;

type Turn = Pick<ChatBody, "model" | "timeoutMs"> &
  SettingChanges & { runId: string; text: string; files: FileUIPart[]; quiet: boolean };

const SETTING_FLAGS = [
  ["effort", "effort", "off, low, medium or high"],
  ["temperature", "temperature", "a number from 0 to 2"],
  ["max-output-tokens", "maxOutputTokens", "a whole number from 1 to 10000000"],
  ["max-cost", "maxCost", "US dollars, more than 0"],
] as const;

function settingsIn(given: Partial<Record<(typeof SETTING_FLAGS)[number][0], string>>): SettingChanges {
  const entries = SETTING_FLAGS.map(([flag, name, expected]) => {
    const typed = given[flag]?.trim();
    const value = typed === "default" ? null : typed && name !== "effort" ? Number(typed) : typed;
    if (!SettingChanges.shape[name].safeParse(value).success) throw new UsageError(`--${flag}: expected ${expected}.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

function findServer(given: { url?: string; key?: string }): { url: string; key?: string } {
  const env = readEnvironment();
  const { SAYWHEN_URL, SAYWHEN_API_KEY } = readVariables(env);
  const { host, port } = readSettings(env);
  const typed = webAddress.parse(given.url?.trim() ?? SAYWHEN_URL ?? addressOf(host, port));
  const url = urlOf(typed ?? "")?.origin;
  if (!url) throw new UsageError("--url: expected an address such as http://localhost:3000.");
  return { url, key: given.key?.trim() ?? SAYWHEN_API_KEY };
}

async function uploadFiles(chat: RemoteChat, paths: string[]): Promise<FileUIPart[]> {
  const parts: FileUIPart[] = [];
  for (const path of paths) {
    const bytes = await readFile(path).catch((error: unknown) => {
      throw new UsageError(`--file: ${messageOf(error)}`);
    });
    const file = await chat.upload(basename(path), bytes);
    if (file.warning) note(`${file.name}: ${file.warning}`);
    parts.push(toFilePart(file));
  }
  return parts;
}

/** The server is asked, since an answer may cite what an earlier turn found. One from before sources has no such route. */
async function listSources(chat: RemoteChat, answer: string): Promise<void> {
  if (citedIn(answer).size === 0) return;
  for (const source of citedAmong(await chat.sources().catch(() => []), answer)) note(referenceTo(source));
}

/** Streams the run, and goes on through its hooks for as long as there is someone to answer them. */
async function converse(chat: RemoteChat, { text, files, quiet, ...options }: Turn): Promise<Receipt> {
  const inputs = new Map<string, unknown>();
  let message: object = { role: "user", parts: [...files, ...(text ? [{ type: "text", text }] : [])] };
  let ask: Ask | undefined;
  let answer = "";
  for (;;) {
    let receipt: Receipt | undefined;
    let answered = false;
    for await (const chunk of chat.send({ ...options, messages: [message], onDisconnect: "stop" })) {
      if (!quiet) show(chunk);
      if (chunk.type === "text-delta" && chunk.delta.trim()) answered = true;
      if (chunk.type === "text-delta") answer += chunk.delta;
      if (chunk.type === "tool-input-available") inputs.set(chunk.toolCallId, chunk.input);
      if ("messageMetadata" in chunk && chunk.messageMetadata) receipt = chunk.messageMetadata;
    }
    if (!receipt) throw new Error("The server's stream had no receipt.");
    if (receipt.status === "completed" && !receipt.reason && !answered) note("The model's reply was empty.");
    if (receipt.status === "blocked") ask ??= openTerminal();
    if (receipt.status !== "blocked" && !quiet) await listSources(chat, answer);
    if (receipt.status !== "blocked" || !ask) return receipt;
    message = { id: options.runId, role: "assistant", parts: await answerHooks(receipt.calls, inputs, ask) };
  }
}

/** Ctrl-C is Stop. The stream is read on meanwhile, so that all that was stored is shown. */
async function untilStopped(chat: RemoteChat, turn: Turn): Promise<{ receipt?: Receipt; interrupted: boolean }> {
  const interrupt = new Promise<undefined>((heard) => process.on("SIGINT", () => heard(undefined)));
  const conversation = converse(chat, turn);
  const ended = await Promise.race([conversation, interrupt]);
  if (ended) return { receipt: ended, interrupted: false };
  const receipt = await Promise.race([chat.stop(turn.runId), sleep(STOP_MS, undefined)]).catch(() => undefined);
  // At a question there is no stream to wait for.
  await Promise.race([conversation, sleep(200)]).catch(() => {});
  return { receipt, interrupted: true };
}

export const run: Command = async (args) => {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { url, key } = findServer(values);
  const timeout = values.timeout === undefined ? undefined : seconds.parse(values.timeout);
  if (values.timeout !== undefined && !timeout) throw new UsageError(`--timeout: expected ${seconds.expected}.`);
  const settings = settingsIn(values);
  const typed = positionals.filter((word) => word !== "-").join(" ");
  const piped = await pipedInput(typed === "" || positionals.includes("-"));
  const text = [typed, piped].filter((part) => part.trim()).join("\n\n");
  if (!text && !values.file) throw new UsageError("Give the text to send, or pipe it in.");

  // Whoever read the answer has left, as `head` does. Exiting is a disconnect.
  process.stdout.on("error", () => process.exit(EXIT.cancelled));
  const { chat: chatId = randomUUID(), model, json = false } = values;
  const chat = remoteChat(url, chatId, key);
  const files = await uploadFiles(chat, values.file ?? []);
  const turn = {
    ...settings,
    runId: randomUUID(),
    text,
    files,
    model,
    timeoutMs: timeout && timeout * 1000,
    quiet: json,
  };
  const { receipt, interrupted } = await untilStopped(chat, turn).finally(endLine);
  if (!receipt) {
    note("The server did not confirm the Stop. Closing the connection cancels the run.");
    return EXIT.interrupted;
  }

  if (json) write(`${JSON.stringify({ chatId, ...(await chat.lastMessage()) })}\n`);
  const isPlain = receipt.status === "completed" && !receipt.reason && !interrupted;
  if (!isPlain || process.stderr.isTTY) note(`${describeReceipt(receipt)}\n${url}/chat/${chatId}`);
  return interrupted ? EXIT.interrupted : EXIT_OF_STATUS[receipt.status];
};
