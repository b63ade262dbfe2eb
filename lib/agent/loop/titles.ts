import { setTimeout as sleep } from "node:timers/promises";
import { settleTitle } from "../../db/chat-rows.ts";
import type { UserMessage } from "../../log/events.ts";
import { isRefusal } from "../../protocol/errors.ts";
import { cleanText, excerpt } from "../../util/text.ts";
import { askModel } from "./ask-model.ts";
import { type Job, taskModel } from "./job.ts";
import { beginRequest } from "./metering.ts";

const TASK =
  "Write a title of at most six words for the chat that begins like this, in its language. Reply with the title alone.";
const LONGEST_TITLE = 80;
const SAMPLE_LENGTH = 600;
/** Some room for a model that reasons first. */
const MOST_TOKENS = 400;
const PATIENCE_MS = 30_000;
/** A queued follow-up, or a program's next prompt, comes as an answer ends. It must not wait behind a title. */
const PAUSE_MS = 500;
/** A program may start chat after chat. Their answers go first too, but not for ever. */
const MOST_PAUSES = 5;

function asTitle(text: string): string {
  const words = cleanText(text.trimStart().slice(0, LONGEST_TITLE * 4))
    .replace(/\s+/g, " ")
    .trim();
  const letters = [...words];
  return letters.length > LONGEST_TITLE
    ? `${letters
        .slice(0, LONGEST_TITLE - 1)
        .join("")
        .trimEnd()}…`
    : words;
}

function textOf({ parts }: UserMessage): string {
  const said = parts.map((part) => (part.type === "text" ? part.text : "")).join(" ");
  return said.trim() ? said : parts.map((part) => (part.type === "file" ? part.file.name : "")).join(" ");
}

/** A chat's title until the model has written one. */
export const firstTitle = (message: UserMessage): string => asTitle(textOf(message)) || "Untitled";

async function askForTitle(job: Job, signal: AbortSignal): Promise<string | undefined> {
  for (let pauses = 0; pauses < MOST_PAUSES; pauses++) {
    const began = performance.now();
    await sleep(PAUSE_MS, undefined, { signal });
    if (job.runtime.lastMessage.at < began) break;
  }
  const { run } = job.attempt;
  const answer = run.steps
    .flatMap(({ parts }) => parts.map((part) => (part.kind === "text" ? part.text : "")))
    .join("");
  const sample = `User: ${excerpt(textOf((job.earlier[0] ?? run).message), SAMPLE_LENGTH)}\n\nAssistant: ${answer.slice(0, SAMPLE_LENGTH)}`;
  const request = await beginRequest(job, "title", await taskModel(job, signal), signal);
  const reply = await askModel(request, TASK, sample, { signal, maxOutputTokens: MOST_TOKENS });
  return (
    asTitle(reply.split("\n", 1)[0]?.replace(/^[\s#*"“'`]*(title:)?[\s*"“]*|[\s*"”'`.]+$/gi, "") ?? "") || undefined
  );
}

/** In the background. Stop, the chat's next run, a shutdown and a person's limits each end it; a later answer asks again. */
export async function writeTitle(job: Job): Promise<void> {
  const { runtime, chatId, attempt } = job;
  if (runtime.closing || attempt.signal.aborted) return;
  const controller = new AbortController();
  runtime.titles.set(chatId, controller);
  const timer = setTimeout(() => controller.abort("late"), PATIENCE_MS);
  const title = await askForTitle(job, controller.signal).catch((error: unknown) => {
    if (isRefusal(error)) controller.abort();
    return undefined;
  });
  clearTimeout(timer);
  if (runtime.titles.get(chatId) === controller) runtime.titles.delete(chatId);
  if (controller.signal.aborted && controller.signal.reason !== "late") return;
  await settleTitle(runtime.database, chatId, title).catch((error: unknown) =>
    runtime.observer.onError("storing a title", error),
  );
}
