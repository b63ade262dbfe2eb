import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import bytesOfDataUrl from "../../files/readers/data-url.worker.ts";
import { type AnswerPart, type ForeignChat, type ForeignMessage, filePart, textParts } from "./foreign-chat.ts";
import { type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";
import { Output, partsOfContent, partsOfOutput } from "./open-webui-answer.ts";
import { has } from "./other-files.ts";
import { linksTo, withSources } from "./sources.ts";

/** An image is a data URL, or only an address on the old server. A document has the text that was read from it, if any. */
const Attachment = z.object({
  name: maybeText,
  url: maybeText,
  content: maybeText,
  file: maybe(z.object({ data: maybe(z.object({ content: maybeText })) })),
});
type Attachment = z.infer<typeof Attachment>;

const Cited = z.object({ metadata: listOf(z.object({ source: maybeText, title: maybeText })) });

const Message = z.object({
  parentId: maybeText,
  role: maybeText,
  content: maybeText,
  output: Output,
  model: maybeText,
  timestamp: maybeTime,
  done: maybe(z.boolean()),
  error: maybe(z.union([z.literal(true), z.object({ content: maybeText })])),
  files: listOf(Attachment),
  sources: listOf(Cited),
  annotation: maybe(z.object({})),
});
type Message = z.infer<typeof Message>;

const Chat = z.object({
  id: maybeText,
  title: maybeText,
  timestamp: maybeTime,
  system: maybeText,
  params: maybe(z.object({ system: maybeText })),
  history: z.object({ currentId: maybeText, messages: z.record(z.string(), maybe(Message)) }),
});

/** What the list of an export says about a chat. Older exports are lists of bare chats. */
const Entry = z.object({
  id: maybeText,
  title: maybeText,
  created_at: maybeTime,
  updated_at: maybeTime,
  pinned: maybe(z.boolean()),
  archived: maybe(z.boolean()),
  folder_id: maybeText,
  meta: maybe(z.object({ tags: listOf(z.string()) })),
});

const chatIn = (item: unknown): unknown => (has(item, "chat") ? item.chat : item);

export function isOpenWebUi(item: unknown): boolean {
  const chat = chatIn(item);
  return has(chat, "history") && has(chat.history, "messages");
}

function answerOf({ content = "", output, sources }: Message, leaveOut: LeaveOut): AnswerPart[] {
  const parts = output.length > 0 ? partsOfOutput(output, leaveOut) : partsOfContent(content, leaveOut);
  const cited = sources.flatMap(({ metadata }) => metadata.map(({ source: url, title }) => ({ url, title })));
  if (cited.some((source) => linksTo([source]).size === 0)) leaveOut(LEFT_OUT.passages);
  const last = parts.findLast(({ kind }) => kind === "text");
  if (last) last.text = withSources(last.text, cited);
  return parts;
}

export function readOpenWebUi(item: unknown, leaveOut: LeaveOut): ForeignChat {
  const [entry, chat] = [Entry.parse(item), Chat.parse(chatIn(item))];
  const files: ImportedFile[] = [];

  function adopt({ name, url = "", content, file }: Attachment, id: string): { id: string; name: string } {
    const isInline = url.startsWith("data:");
    const shown = name || (isInline ? "image" : "attachment");
    async function load(): ReturnType<ImportedFile["load"]> {
      const held = isInline ? bytesOfDataUrl(url) : (file?.data?.content ?? content);
      return held?.length ? newFile(shown, held) : undefined;
    }
    files.push({ id, load });
    return { id, name: shown };
  }

  function read(id: string, message: Message): ForeignMessage {
    const { parentId: parent, role, content = "", model, timestamp: at, done, error } = message;
    const attached = message.files.map((file, index) => adopt(file, `${id}/${index}`));
    if (role === "user")
      return { id, parent, at, asks: [...attached.map((file) => filePart(file.id, file.name)), ...textParts(content)] };
    if (role !== "assistant") {
      if (content) leaveOut(LEFT_OUT.context);
      return { id, parent, at };
    }
    const pictures = attached.map((file): AnswerPart => ({ kind: "picture", fileId: file.id, text: "" }));
    const failure = error && ((error !== true && error.content) || "The answer failed.");
    const answers = [...answerOf(message, leaveOut), ...pictures];
    return { id, parent, at, model, answers, failure, isUnfinished: done === false };
  }

  const listed = Object.entries(chat.history.messages);
  const [first] = listed
    .filter(([, message]) => message && !message.parentId)
    .sort(([, a], [, b]) => (a?.timestamp ?? 0) - (b?.timestamp ?? 0));
  const isRated = listed.some(([, message]) => message?.annotation);
  if (entry.folder_id || entry.meta?.tags.length || isRated) leaveOut(LEFT_OUT.labels);
  return {
    app: "open-webui",
    // A bare chat's id may be empty. Its first message tells it apart, also after it has grown or been renamed.
    id: entry.id || chat.id || JSON.stringify([chat.timestamp, first?.[0], first?.[1]?.timestamp, first?.[1]?.content]),
    title: entry.title ?? chat.title,
    pinned: entry.pinned === true,
    archived: entry.archived,
    instructions: chat.params?.system || chat.system,
    createdAt: entry.created_at ?? chat.timestamp,
    updatedAt: entry.updated_at,
    current: chat.history.currentId,
    messages: listed.flatMap(([id, message]) => (message ? read(id, message) : [])),
    files,
  };
}
