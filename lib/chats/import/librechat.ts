import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import { type AnswerPart, type ForeignChat, type ForeignMessage, filePart, textParts } from "./foreign-chat.ts";
import { type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";
import { has } from "./other-files.ts";
import { linksTo } from "./sources.ts";

const Text = maybe(z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]));
const Pages = listOf(z.object({ link: maybeText, title: maybeText }));
const Search = z.object({ turn: maybe(z.number()), organic: Pages, topStories: Pages, references: Pages });

const Message = z.object({
  messageId: z.string(),
  parentMessageId: maybeText,
  isCreatedByUser: maybe(z.boolean()),
  createdAt: maybeTime,
  model: maybeText,
  /** With `content`, this is empty or repeats it. With `error`, it is the error. */
  text: maybeText,
  content: listOf(z.object({ type: maybeText, text: Text, think: Text, error: Text })),
  error: maybe(z.boolean()),
  unfinished: maybe(z.boolean()),
  /** The bytes stay on the old server. A file that was uploaded as text may have that. */
  files: listOf(z.object({ filename: maybeText, text: maybeText })),
  /** What its tools gave: the results of a search, or a file. */
  attachments: listOf(z.object({ filename: maybeText, web_search: maybe(Search) })),
  feedback: maybe(z.object({})),
  children: maybe(z.array(z.unknown())),
});
type Message = z.infer<typeof Message>;

const Conversation = z.object({
  conversationId: maybeText,
  title: maybeText,
  options: maybe(z.object({ model: maybeText, promptPrefix: maybeText })),
  messages: maybe(z.array(z.unknown())),
  messagesTree: maybe(z.array(z.unknown())),
});

export const isLibreChat = (item: unknown): boolean =>
  has(item, "conversationId") && (has(item, "messages") || has(item, "messagesTree"));

/** Models write the marks of a citation as private characters, or spell their escapes out. */
const CITATION = /(?:\ue202|\\ue202)turn(\d+)([a-z]+)(\d+)/g;
const OTHER_MARKS = /[\ue200-\ue206]|\\ue20[0-6]/g;
const LISTS = { search: "organic", news: "topStories", ref: "references" } as const;

function withLinks(text: string, { attachments }: Message, leaveOut: LeaveOut): string {
  const linked = text.replace(CITATION, (_, turn: string, kind: string, index: string) => {
    const search = attachments.find(({ web_search: found }) => found?.turn === Number(turn))?.web_search;
    const page = has(LISTS, kind) ? search?.[LISTS[kind as keyof typeof LISTS]][Number(index)] : undefined;
    const [link] = linksTo([{ url: page?.link, title: page?.title }]).values();
    if (!link) leaveOut(LEFT_OUT.sources);
    return link ? ` (${link})` : "";
  });
  return linked === text ? text : linked.replace(OTHER_MARKS, "");
}

/** Older answers have their reasoning at the start of their text, and an artifact is a code block between such lines. */
const THINKING = /^\s*:::thinking\b(.*?)(?::::|$)/s;
const ARTIFACT = /^:::artifact\{[^\n]*\n(.*?)(?:^:::[ \t]*$|$(?!.))/gms;

function partsOfText(text: string, message: Message, leaveOut: LeaveOut): AnswerPart[] {
  const [thinking = "", thought = ""] = THINKING.exec(text) ?? [];
  const said = text.slice(thinking.length).replace(ARTIFACT, "$1");
  return [
    { kind: "reasoning", text: thought.trim() },
    { kind: "text", text: withLinks(said, message, leaveOut).replace(/^\n+/, "").trimEnd() },
  ];
}

function answerOf(message: Message, leaveOut: LeaveOut): Pick<ForeignMessage, "answers" | "failure"> {
  const { text = "", content, error, attachments } = message;
  for (const { filename } of attachments) if (filename) leaveOut(LEFT_OUT.missingFile);
  if (error && content.length === 0) return { failure: text || "The answer failed." };
  const parts = content.length > 0 ? [] : partsOfText(text, message, leaveOut);
  let failure: string | undefined;
  for (const part of content) {
    if (part.type === "text") parts.push(...partsOfText(part.text ?? "", message, leaveOut));
    else if (part.type === "think") parts.push({ kind: "reasoning", text: part.think ?? "" });
    else if (part.type === "error") failure = part.error ?? part.text ?? "The answer failed.";
    else if (part.type === "tool_call") leaveOut(LEFT_OUT.tools);
    else if (part.type?.startsWith("image")) leaveOut(LEFT_OUT.missingFile);
    // This one only says which agent goes on.
    else if (part.type !== "agent_update") leaveOut(LEFT_OUT.otherContent);
  }
  return { answers: parts.filter((part) => part.text.trim()), failure };
}

/** An export is a flat list, or has each message among its parent's `children`, as deep as the chat is long. */
function flatten(roots: unknown[], leaveOut: LeaveOut): Message[] {
  const messages: Message[] = [];
  const queue: { item: unknown; parent?: string }[] = roots.map((item) => ({ item }));
  for (const { item, parent } of queue) {
    const message = Message.safeParse(item).data;
    if (!message) {
      leaveOut(LEFT_OUT.detached);
      continue;
    }
    messages.push({ ...message, parentMessageId: parent ?? message.parentMessageId });
    for (const child of message.children ?? []) queue.push({ item: child, parent: message.messageId });
  }
  return messages;
}

export function readLibreChat(item: unknown, leaveOut: LeaveOut): ForeignChat {
  const { conversationId, title, options, messages, messagesTree } = Conversation.parse(item);
  const files: ImportedFile[] = [];

  function read(message: Message): ForeignMessage {
    const { messageId: id, parentMessageId: parent, createdAt: at, text, content } = message;
    if (!message.isCreatedByUser) {
      const model = message.model ?? options?.model;
      return { id, parent, at, model, isUnfinished: message.unfinished, ...answerOf(message, leaveOut) };
    }
    const attached = message.files.map(({ filename: name = "attachment", text: held }, index) => {
      files.push({ id: `${id}/${index}`, load: async () => (held ? newFile(name, held) : undefined) });
      return filePart(`${id}/${index}`, name);
    });
    const said = text || content.flatMap((part) => part.text ?? []).join("\n\n");
    return { id, parent, at, asks: [...attached, ...textParts(said)] };
  }

  const listed = flatten(messagesTree ?? messages ?? [], leaveOut);
  if (listed.some(({ feedback }) => feedback)) leaveOut(LEFT_OUT.labels);
  // No branch is named as selected. LibreChat opens a chat at the last child of each message.
  const ids = new Set(listed.map(({ messageId }) => messageId));
  const lastChild = new Map(
    listed.map(({ messageId, parentMessageId: parent = "" }) => [ids.has(parent) ? parent : "", messageId]),
  );
  let current = "";
  for (const _ of listed) current = lastChild.get(current) ?? current;
  return {
    app: "librechat",
    id: conversationId,
    title,
    pinned: false,
    instructions: options?.promptPrefix,
    updatedAt: listed.reduce((latest, { createdAt = 0 }) => Math.max(latest, createdAt), 0) || undefined,
    current,
    messages: listed.map(read),
    files,
  };
}
