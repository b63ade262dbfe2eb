import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import type { UserPart } from "../../log/events.ts";
import { fenced } from "../markdown-text.ts";
import { alongBranches } from "./along-branches.ts";
import { type AnswerPart, type ForeignChat, type ForeignMessage, filePart, textParts } from "./foreign-chat.ts";
import { type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";
import { withSources } from "./sources.ts";

/** Of a call that writes or edits an artifact, which has an `id`, or a file, which has a `path`. */
const Input = z.object({
  id: maybeText,
  path: maybeText,
  language: maybeText,
  content: maybeText,
  file_text: maybeText,
  old_str: maybeText,
  new_str: maybeText,
});

const Block = z.object({
  type: maybeText,
  text: maybeText,
  thinking: maybeText,
  name: maybeText,
  input: maybe(Input),
  citations: listOf(z.object({ details: z.object({ url: z.string() }) })),
});
type Block = z.infer<typeof Block>;

const Message = z.object({
  uuid: maybeText,
  /** Older exports have none, and list one thread in order. */
  parent_message_uuid: maybeText,
  sender: z.string(),
  created_at: maybeTime,
  /** All of `content` in one string, the thinking included. The oldest exports have only this. */
  text: maybeText,
  content: listOf(Block),
  /** Documents come as the text that was read from them. Of images, only the name is exported. */
  attachments: listOf(z.object({ file_name: maybeText, extracted_content: maybeText })),
  files: listOf(z.object({ file_name: maybeText })),
});
type Message = z.infer<typeof Message>;

const Conversation = z.object({
  uuid: maybeText,
  name: maybeText,
  model: maybeText,
  created_at: maybeTime,
  updated_at: maybeTime,
  is_starred: maybe(z.boolean()),
  current_leaf_message_uuid: maybeText,
  chat_messages: z.array(Message).nullish(),
});

const blocksOf = (message: Message): Block[] =>
  message.content.length > 0 ? message.content : [{ type: "text", text: message.text, citations: [] }];

/** Artifacts and files by name, as a branch has them. */
type Documents = Map<string | undefined, { text: string; language?: string }>;

/** The name of the document that the call wrote or edited in `documents`, unless it did neither. */
function applyCall({ name, input }: Block, documents: Documents, leaveOut: LeaveOut): { key?: string } | undefined {
  const key = input?.id ?? input?.path;
  const before = documents.get(key);
  let text = name === "artifacts" ? input?.content : input?.file_text;
  if (input?.old_str && before?.text.includes(input.old_str)) {
    text = before.text.replace(input.old_str, () => input.new_str ?? "");
  }
  if (!text) {
    leaveOut(input?.old_str ? LEFT_OUT.edits : LEFT_OUT.tools);
    return undefined;
  }
  documents.set(key, { text, language: input?.language ?? before?.language });
  return { key };
}

/** A document that one message changes several times is shown once, as the message left it. */
function partsOf(message: Message, documents: Documents, leaveOut: LeaveOut): AnswerPart[] {
  const parts: AnswerPart[] = [];
  const shown = new Map<string | undefined, AnswerPart>();
  for (const block of blocksOf(message)) {
    const { type, text = "", thinking = "", citations } = block;
    if (type === "thinking") parts.push({ kind: "reasoning", text: thinking });
    else if (type === "text" || type === "voice_note") {
      parts.push({
        kind: "text",
        text: withSources(
          text,
          citations.map(({ details }) => details),
        ),
      });
    } else if (type === "tool_use") {
      const written = applyCall(block, documents, leaveOut);
      const document = written && documents.get(written.key);
      if (!document) continue;
      const earlier = written.key === undefined ? undefined : shown.get(written.key);
      if (earlier) earlier.text = "";
      const part: AnswerPart = { kind: "text", text: fenced(document.text, document.language) };
      shown.set(written.key, part);
      parts.push(part);
    } else if (type !== "tool_result" && type !== "token_budget") leaveOut(LEFT_OUT.otherContent);
  }
  return parts.filter((part) => part.text.trim());
}

export function readClaude(item: unknown, leaveOut: LeaveOut): ForeignChat {
  const chat = Conversation.parse(item);
  const files: ImportedFile[] = [];

  function attachmentsOf({ attachments, files: listed }: Message, messageId: string): UserPart[] {
    const withoutText = listed.filter((file) => !attachments.some((other) => other.file_name === file.file_name));
    const all: Message["attachments"] = [...attachments, ...withoutText];
    return all.map(({ file_name, extracted_content: text }, index) => {
      const id = `${messageId}/${index}`;
      const name = file_name || "Pasted text.txt";
      files.push({ id, load: async () => (text ? newFile(name, text) : undefined) });
      return filePart(id, name);
    });
  }

  const listed = chat.chat_messages ?? [];
  const idAt = (index: number): string => listed[index]?.uuid ?? `message-${index}`;
  const messages = listed.map((message, index): ForeignMessage & { message: Message } => ({
    id: idAt(index),
    parent: message.parent_message_uuid ?? idAt(index - 1),
    at: message.created_at,
    message,
  }));
  alongBranches(messages, new Map() as Documents, (read, before) => {
    const documents = new Map(before);
    const parts = partsOf(read.message, documents, leaveOut);
    if (read.message.sender === "assistant") Object.assign(read, { model: chat.model, answers: parts });
    else
      read.asks = [...attachmentsOf(read.message, read.id), ...textParts(parts.map((part) => part.text).join("\n\n"))];
    return documents;
  });
  return {
    app: "claude",
    id: chat.uuid,
    title: chat.name,
    pinned: chat.is_starred === true,
    createdAt: chat.created_at,
    updatedAt: chat.updated_at,
    current: chat.current_leaf_message_uuid,
    messages,
    files,
  };
}
