import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import { fenced } from "../fenced.ts";
import { type AnswerPart, type ForeignChat, type ForeignMessage, filePart, textParts } from "./foreign-chat.ts";
import { type FindAsset, type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";

const Part = z.union([z.string(), z.object({ content_type: maybeText, text: maybeText, asset_pointer: maybeText })]);

const Message = z.object({
  author: maybe(z.object({ role: maybeText })),
  create_time: maybeTime,
  /** `all` is the reader. Any other is a tool. */
  recipient: maybeText,
  content: maybe(
    z.object({
      content_type: maybeText,
      parts: listOf(Part),
      text: maybeText,
      thoughts: listOf(z.object({ summary: maybeText, content: maybeText })),
    }),
  ),
  metadata: maybe(
    z.object({
      model_slug: maybeText,
      is_visually_hidden_from_conversation: maybe(z.boolean()),
      attachments: listOf(z.object({ id: z.string(), name: maybeText })),
      content_references: listOf(z.object({ matched_text: z.string(), alt: maybeText })),
    }),
  ),
});
type Message = z.infer<typeof Message>;

const Conversation = z.object({
  id: maybeText,
  conversation_id: maybeText,
  title: maybeText,
  create_time: maybeTime,
  update_time: maybeTime,
  current_node: maybeText,
  default_model_slug: maybeText,
  is_starred: maybe(z.boolean()),
  pinned_time: maybeTime,
  mapping: z.record(z.string(), z.object({ parent: maybeText, message: Message.nullish() })).nullish(),
});

const Canvas = z.object({ content: z.string(), type: maybeText });

/** Citations are marked with private-use characters, and earlier with 【12†source】. `alt` holds the link as Markdown. */
function withCitations(text: string, message: Message): string {
  const references = message.metadata?.content_references ?? [];
  return text
    .replace(
      /\ue200[^\ue200\ue201]*\ue201|【[\d:]+†[^【】]*】/g,
      (marker) => references.find((reference) => reference.matched_text === marker)?.alt ?? "",
    )
    .replace(/[\ue200-\ue206]/g, "");
}

function textOf({ content }: Message): string {
  const spoken = content?.parts.map((part) => (typeof part === "string" ? part : part.text)) ?? [];
  return [...spoken, content?.text].filter(Boolean).join("\n\n");
}

function imagesOf({ content }: Message, leaveOut: LeaveOut): string[] {
  return (content?.parts ?? []).flatMap((part) => {
    if (typeof part === "string" || part.text !== undefined) return [];
    if (part.content_type === "image_asset_pointer" && part.asset_pointer) {
      return [part.asset_pointer.replace(/^[\w-]+:\/\//, "")];
    }
    leaveOut(LEFT_OUT.otherContent);
    return [];
  });
}

/** What the reader saw of a message to a tool: Python code, or a new canvas. */
function shownOfCall(message: Message): string | undefined {
  const text = textOf(message);
  if (message.recipient?.startsWith("python")) return fenced(text, "python");
  if (message.recipient !== "canmore.create_textdoc") return undefined;
  try {
    const { content, type } = Canvas.parse(JSON.parse(text));
    return type?.startsWith("code/") ? fenced(content, type.slice("code/".length)) : content;
  } catch {
    return fenced(text);
  }
}

function answerOf(message: Message, leaveOut: LeaveOut): AnswerPart[] {
  if (message.content?.content_type === "thoughts") {
    return message.content.thoughts.map(({ summary, content }) => ({
      kind: "reasoning",
      text: content || summary || "",
    }));
  }
  const toReader = message.author?.role === "assistant" && (message.recipient ?? "all") === "all";
  const text = toReader ? withCitations(textOf(message), message) : shownOfCall(message);
  if (text === undefined) leaveOut(LEFT_OUT.tools);
  return text ? [{ kind: "text", text }] : [];
}

export function readChatGpt(item: unknown, findAsset: FindAsset, leaveOut: LeaveOut): ForeignChat {
  const chat = Conversation.parse(item);
  const files: ImportedFile[] = [];

  function addFile(id: string, name: string | undefined): void {
    const load: ImportedFile["load"] = async () => {
      const asset = await findAsset(id);
      return asset && newFile(name ?? asset.name, asset.bytes);
    };
    files.push({ id, load });
  }

  function contentOf(message: Message): Pick<ForeignMessage, "asks" | "answers"> {
    if (message.content?.content_type?.endsWith("editable_context")) {
      leaveOut(LEFT_OUT.context);
      return {};
    }
    if (message.author?.role === "system" || message.metadata?.is_visually_hidden_from_conversation) return {};
    const images = imagesOf(message, leaveOut);
    if (message.author?.role === "user") {
      const names = new Map(images.map((id) => [id, undefined as string | undefined]));
      for (const { id, name } of message.metadata?.attachments ?? []) names.set(id, name);
      for (const [id, name] of names) addFile(id, name);
      return {
        asks: [...[...names].map(([id, name]) => filePart(id, name ?? "image")), ...textParts(textOf(message))],
      };
    }
    if (images.length === 0) return { answers: answerOf(message, leaveOut).filter((part) => part.text.trim()) };
    // An answer has no parts for files, so a picture that was drawn joins the chat's own files.
    for (const id of images) addFile(id, undefined);
    const caption = message.author?.role === "assistant" ? answerOf(message, leaveOut) : [];
    return { answers: [...images.map((id): AnswerPart => ({ kind: "text", text: `[Image: ${id}]` })), ...caption] };
  }

  const messages = Object.entries(chat.mapping ?? {}).map(
    ([id, { parent, message }]): ForeignMessage => ({
      id,
      parent,
      at: message?.create_time,
      model: message?.metadata?.model_slug ?? chat.default_model_slug,
      ...(message && contentOf(message)),
    }),
  );
  return {
    app: "chatgpt",
    id: chat.conversation_id ?? chat.id,
    title: chat.title,
    pinned: chat.is_starred === true || chat.pinned_time !== undefined,
    createdAt: chat.create_time,
    updatedAt: chat.update_time,
    current: chat.current_node,
    messages,
    files,
  };
}
