import { z } from "zod";
import { newFile } from "../../files/new-file.ts";
import { fenced } from "../markdown-text.ts";
import { alongBranches } from "./along-branches.ts";
import { type Canvas, canvasAfter, canvasAsMarkdown } from "./chatgpt-canvas.ts";
import { References, withReferences } from "./chatgpt-references.ts";
import {
  type AnswerPart,
  type ForeignChat,
  type ForeignMessage,
  filePart,
  type Picture,
  textParts,
} from "./foreign-chat.ts";
import { type FindAsset, type ImportedFile, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf, maybe, maybeText, maybeTime } from "./lenient.ts";

const Part = z.union([
  z.string(),
  z.object({
    content_type: maybeText,
    text: maybeText,
    asset_pointer: maybeText,
    metadata: maybe(z.object({ dalle: maybe(z.object({ prompt: maybeText })) })),
  }),
]);

const Message = z.object({
  author: maybe(z.object({ role: maybeText, name: maybeText })),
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
    References.extend({
      model_slug: maybeText,
      is_visually_hidden_from_conversation: maybe(z.boolean()),
      attachments: listOf(z.object({ id: z.string(), name: maybeText })),
      /** The charts that Python drew. */
      aggregate_result: maybe(z.object({ messages: listOf(z.object({ image_url: z.string() })) })),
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
  is_archived: maybe(z.boolean()),
  is_starred: maybe(z.boolean()),
  pinned_time: maybeTime,
  mapping: z.record(z.string(), z.object({ parent: maybeText, message: Message.nullish() })).nullish(),
});

function textOf({ content }: Message): string {
  const spoken = content?.parts.map((part) => (typeof part === "string" ? part : part.text)) ?? [];
  return [...spoken, content?.text].filter(Boolean).join("\n\n");
}

const assetId = (pointer: string): string => pointer.replace(/^[\w-]+:\/\//, "");

function imagesOf({ content, metadata }: Message, leaveOut: LeaveOut): Picture[] {
  const shown = (content?.parts ?? []).flatMap((part): Picture[] => {
    if (typeof part === "string" || part.text !== undefined) return [];
    if (part.content_type === "image_asset_pointer" && part.asset_pointer) {
      return [{ kind: "picture", fileId: assetId(part.asset_pointer), text: part.metadata?.dalle?.prompt ?? "" }];
    }
    leaveOut(LEFT_OUT.otherContent);
    return [];
  });
  const charts = metadata?.aggregate_result?.messages ?? [];
  return [
    ...shown,
    ...charts.map(({ image_url }): Picture => ({ kind: "picture", fileId: assetId(image_url), text: "" })),
  ];
}

/** They hold nothing of the answer: how long it thought, and the canvas's word that a call worked. */
const isBookkeeping = ({ content, author }: Message): boolean =>
  content?.content_type === "reasoning_recap" || author?.name?.startsWith("canmore") === true;

/** What the reader saw of it, apart from pictures and the canvas. */
function answerOf(message: Message, leaveOut: LeaveOut): AnswerPart[] {
  const { author, content, recipient = "all", metadata } = message;
  if (content?.content_type === "thoughts") {
    return content.thoughts.map((thought) => ({ kind: "reasoning", text: thought.content || thought.summary || "" }));
  }
  const text = textOf(message);
  if (recipient.startsWith("python")) return [{ kind: "text", text: fenced(text, "python") }];
  if (author?.role !== "assistant" || recipient !== "all") {
    if (text || !content?.parts.length) leaveOut(LEFT_OUT.tools);
    return [];
  }
  if (!text && content?.parts.length === 0 && content.content_type !== "text") leaveOut(LEFT_OUT.otherContent);
  for (const _ of text.matchAll(/\]\(sandbox:/g)) leaveOut(LEFT_OUT.madeFiles);
  return [{ kind: "text", text: withReferences(text, metadata, leaveOut) }];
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

  /** In the zip a picture is named by its id, and may end in .dat. */
  function addPicture(id: string): void {
    const number = files.length + 1;
    const load: ImportedFile["load"] = async () => {
      const asset = await findAsset(id);
      const file = asset && (await newFile(asset.name, asset.bytes));
      return file?.kind === "image" ? { ...file, name: `picture-${number}.${file.mediaType.split("/")[1]}` } : file;
    };
    files.push({ id, load });
  }

  function contentOf(message: Message): Pick<ForeignMessage, "asks" | "answers"> {
    if (message.content?.content_type?.endsWith("editable_context")) {
      leaveOut(LEFT_OUT.context);
      return {};
    }
    if (message.author?.role === "system" || message.metadata?.is_visually_hidden_from_conversation) return {};
    if (isBookkeeping(message)) return {};
    const images = imagesOf(message, leaveOut);
    if (message.author?.role === "user") {
      const names = new Map(images.map(({ fileId }) => [fileId, undefined as string | undefined]));
      for (const { id, name } of message.metadata?.attachments ?? []) names.set(id, name);
      for (const [id, name] of names) addFile(id, name);
      return {
        asks: [...[...names].map(([id, name]) => filePart(id, name ?? "image")), ...textParts(textOf(message))],
      };
    }
    for (const { fileId } of images) addPicture(fileId);
    return { answers: [...images, ...answerOf(message, leaveOut).filter((part) => part.text.trim())] };
  }

  const mapping = chat.mapping ?? {};
  const messages = Object.entries(mapping).map(
    ([id, { parent, message }]): ForeignMessage => ({
      id,
      parent,
      at: message?.create_time,
      model: message?.metadata?.model_slug ?? chat.default_model_slug,
    }),
  );
  alongBranches<ForeignMessage, Canvas | undefined>(messages, undefined, (read, canvas) => {
    const message = mapping[read.id]?.message;
    if (!message) return canvas;
    if (!/^canmore\.(create|update)/.test(message.recipient ?? "")) {
      Object.assign(read, contentOf(message));
      return canvas;
    }
    const after = canvasAfter(textOf(message), canvas);
    if (!after) leaveOut(LEFT_OUT.edits);
    read.answers = [{ kind: "text", text: after ? canvasAsMarkdown(after) : fenced(textOf(message), "json") }];
    return after ?? canvas;
  });
  return {
    app: "chatgpt",
    id: chat.conversation_id ?? chat.id,
    title: chat.title,
    pinned: chat.is_starred === true || chat.pinned_time !== undefined,
    archived: chat.is_archived,
    createdAt: chat.create_time,
    updatedAt: chat.update_time,
    current: chat.current_node,
    messages,
    files,
  };
}
