import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import type { UserPart } from "../../log/events.ts";
import { fenced } from "../fenced.ts";
import { type AnswerPart, type ForeignChat, type ForeignMessage, filePart, textParts } from "./foreign-chat.ts";
import { type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";

const Block = z.object({
  type: maybeText,
  text: maybeText,
  thinking: maybeText,
  name: maybeText,
  input: maybe(z.object({ content: maybeText, file_text: maybeText, language: maybeText })),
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
  message.content.length > 0 ? message.content : [{ type: "text", text: message.text }];

function partsOf({ type, text, thinking, name, input }: Block, leaveOut: LeaveOut): AnswerPart[] {
  if (type === "thinking") return [{ kind: "reasoning", text: thinking ?? "" }];
  if (type === "text" || type === "voice_note") return [{ kind: "text", text: text ?? "" }];
  const artifact = name === "artifacts" ? input?.content : input?.file_text;
  if (type === "tool_use" && artifact) return [{ kind: "text", text: fenced(artifact, input?.language) }];
  if (type === "tool_use") leaveOut(LEFT_OUT.tools);
  else if (type !== "tool_result" && type !== "token_budget") leaveOut(LEFT_OUT.otherContent);
  return [];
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
  const messages = listed.map((message, index): ForeignMessage => {
    const id = idAt(index);
    const place = { id, parent: message.parent_message_uuid ?? idAt(index - 1), at: message.created_at };
    const parts = blocksOf(message)
      .flatMap((block) => partsOf(block, leaveOut))
      .filter((part) => part.text.trim());
    if (message.sender === "assistant") return { ...place, model: chat.model, answers: parts };
    const text = parts.map((part) => part.text).join("\n\n");
    return { ...place, asks: [...attachmentsOf(message, id), ...textParts(text)] };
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
