// How much of a message's attachments the model gets is decided once, and stored with the message.
import type { UserMessage } from "../../log/events.ts";
import { type Asker, chatModel } from "../loop/job.ts";

const WINDOW_SHARE = 0.25;
const TOKENS_IF_UNKNOWN = 25_000;

export async function withAbridgedFiles(
  asker: Asker,
  message: UserMessage,
  signal = new AbortController().signal,
): Promise<UserMessage> {
  const { runtime, userId } = asker;
  const files = message.parts.flatMap((part) => (part.type === "file" && part.file.kind !== "image" ? part.file : []));
  if (files.length === 0) return message;
  // A provider that is at fault fails the run, which keeps the message and says why.
  const window = (await chatModel(asker, signal).catch(() => undefined))?.contextTokens;
  const tokens = window ? Math.floor(window * WINDOW_SHARE) : TOKENS_IF_UNKNOWN;
  const decided = await runtime.files.abridge(userId, files, { tokens, hasTool: runtime.tools.hasBuiltIn }, signal);
  const parts = message.parts.map((part) => {
    const abridged = part.type === "file" && decided.get(part.file.id);
    return abridged ? { ...part, abridged } : part;
  });
  return { ...message, parts };
}
