// Other apps keep a tree of messages. Saywhen keeps a tree of runs, each one question and one answer to it.
import { createHash } from "node:crypto";
import { cleanOptions } from "../../db/chat-rows.ts";
import type { EventBody, PartKind, UserPart } from "../../log/events.ts";
import { ChatOptions } from "../../protocol/chat-options.ts";
import type { FileRef } from "../../protocol/files.ts";
import { Id } from "../../protocol/ids.ts";
import type { Ending } from "../../protocol/receipt.ts";
import { estimateTokens } from "../../util/tokens.ts";
import { childrenOf } from "./along-branches.ts";
import { type ImportedChat, type ImportedFile, type ImportedRun, LEFT_OUT, type LeaveOut } from "./imported-chat.ts";

/** `text` is what it was drawn from. */
export type Picture = { kind: "picture"; fileId: string; text: string };
export type AnswerPart = { kind: PartKind; text: string } | Picture;

/** One with neither `asks` nor `answers` only holds the tree together. */
export type ForeignMessage = {
  id: string;
  parent?: string;
  at?: number;
  model?: string;
  asks?: UserPart[];
  answers?: AnswerPart[];
  /** The error that the answer ended with. */
  failure?: string;
  isUnfinished?: boolean;
};

export type ForeignChat = {
  app: "chatgpt" | "claude" | "open-webui" | "librechat";
  id?: string;
  title?: string;
  pinned: boolean;
  archived?: boolean;
  instructions?: string;
  createdAt?: number;
  updatedAt?: number;
  /** The last message of the selected branch. */
  current?: string;
  messages: ForeignMessage[];
  files: ImportedFile[];
};

/** `id` is that of its last message, which tells apart the answers to one question, also in a later export. */
type Turn = {
  id: string;
  parent?: string;
  question: ForeignMessage;
  answer: ForeignMessage[];
  at: number;
  /** Characters on its branch, up to and including its question. They show how full the context is. */
  read: number;
};

const NO_QUESTION: UserPart[] = [{ type: "text", text: "(The assistant spoke first.)" }];
const NO_ANSWER = "The export holds no answer to this message.";
const UNFINISHED = "This answer was not finished in the app that it comes from.";
const LONGEST_ERROR = 2000;

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);
const safeId = (id: string): string => (Id.safeParse(id).success ? id : digest(id));

/** Stands for a file until the import has read it. */
const standIn = (id: string, name: string): FileRef => ({ id, name, kind: "text", mediaType: "text/plain", size: 0 });

export const filePart = (id: string, name: string): UserPart => ({ type: "file", file: standIn(id, name) });

export const textParts = (text: string): UserPart[] => (text.trim() ? [{ type: "text", text }] : []);

const tokensOf = (parts: (UserPart | AnswerPart)[] = []): number =>
  parts.reduce((sum, part) => sum + ("text" in part ? estimateTokens(part.text) : 0), 0);

function eventsOf(app: string, { id, question, answer, read }: Turn): EventBody[] {
  const message = { id: safeId(question.id), parts: question.asks ?? NO_QUESTION };
  const parts = answer.flatMap((said) => said.answers ?? []);
  const { failure, isUnfinished } = answer.at(-1) ?? {};
  const error = failure?.slice(0, LONGEST_ERROR) ?? (parts.length === 0 ? NO_ANSWER : isUnfinished && UNFINISHED);
  const ending: Ending = error ? { status: "failed", reason: "provider", error } : { status: "completed" };
  const model = answer.findLast((said) => said.model)?.model ?? app;
  const step: EventBody = { type: "step.started", model, origin: `import:${app}`, steers: 0, promptTokens: read };
  const events: EventBody[] = [{ type: "run.started", message }];
  // An answer has no parts for files, so a picture is the result of a call, and that ends a step.
  let open: AnswerPart[] = [];
  for (const [index, part] of joinNeighbours(parts).entries()) {
    if (open.length === 0) events.push(step);
    open.push(part);
    if (part.kind === "picture") {
      events.push(...drawing(digest(`${id} ${index}`), part, stepEnd(open)));
      open = [];
    } else events.push({ type: "part.written", id: `p${index}`, ...part });
  }
  return [...events, ...(open.length > 0 ? [stepEnd(open)] : []), { type: "run.ended", ending }];
}

function stepEnd(parts: AnswerPart[]): EventBody {
  return {
    type: "step.ended",
    finish: "stop",
    usage: { inputTokens: 0, outputTokens: tokensOf(parts), estimated: true },
  };
}

function drawing(id: string, { fileId, text }: Picture, ended: EventBody): EventBody[] {
  return [
    { type: "call.requested", id, tool: "draw_picture", input: text ? { prompt: text } : {}, readOnly: false },
    ended,
    { type: "call.started", id },
    { type: "call.ended", id, outcome: "done", output: "Drawn.", files: [standIn(fileId, "picture")] },
  ];
}

function joinNeighbours(parts: AnswerPart[]): AnswerPart[] {
  const joined: AnswerPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.kind === part.kind && part.kind !== "picture") last.text += `\n\n${part.text}`;
    else joined.push({ ...part });
  }
  return joined;
}

function turnsOf(chat: ForeignChat, startedAt: number, leaveOut: LeaveOut): { turns: Turn[]; head?: string } {
  const unseen = new Map(chat.messages.map((message) => [message.id, message]));
  const children = childrenOf(unseen);
  const turns = new Map<string, Turn>();
  let head: string | undefined;

  // A queue and not recursion: a long chat is thousands of messages deep.
  const queue: { message: ForeignMessage; open?: Turn }[] = (children.get(undefined) ?? []).map((message) => ({
    message,
  }));
  for (const { message, open } of queue) {
    unseen.delete(message.id);
    const at = Math.max(message.at ?? 0, open ? open.at + 1 : startedAt);
    const id = safeId(message.id);
    let turn = open;
    if (message.asks?.length) {
      if (open) turns.set(open.id, open);
      const read =
        (open?.read ?? 0) + tokensOf(open?.answer.flatMap((said) => said.answers ?? [])) + tokensOf(message.asks);
      turn = { id, parent: open?.id, question: message, answer: [], at, read };
    } else if (message.answers?.length || message.failure) {
      const question = open?.question ?? { id: `before-${message.id}` };
      turn = {
        id,
        parent: open?.parent,
        question,
        answer: [...(open?.answer ?? []), message],
        at,
        read: open?.read ?? 0,
      };
    }
    if (message.id === chat.current) head = turn?.id;
    const next = children.get(message.id) ?? [];
    if (turn && next.length === 0) turns.set(turn.id, turn);
    for (const child of next) queue.push({ message: child, open: turn });
  }
  for (const _ of unseen) leaveOut(LEFT_OUT.detached);
  return { turns: [...turns.values()], head };
}

export function fromForeign(chat: ForeignChat, leaveOut: LeaveOut): ImportedChat {
  const createdAt = chat.createdAt ?? chat.messages.find((message) => message.at)?.at ?? Date.now();
  const { turns, head } = turnsOf(chat, createdAt, leaveOut);
  const runs = turns.map((turn): ImportedRun => {
    const asked = Math.min(turn.question.at ?? turn.at, turn.at);
    const events = eventsOf(chat.app, turn).map((event, seq) => ({ ...event, at: seq < 2 ? asked : turn.at }));
    return { id: turn.id, parent: turn.parent, at: turn.at, events };
  });
  const opening = turns[0]?.question.asks?.find((part) => part.type === "text")?.text.slice(0, 60);
  const instructions = ChatOptions.shape.instructions.safeParse(chat.instructions?.trim() || undefined);
  if (!instructions.success) leaveOut(LEFT_OUT.context);
  return {
    origin: `${chat.app}:${safeId(chat.id ?? JSON.stringify([chat.createdAt, chat.title, turns[0]?.question]))}`,
    row: {
      title: chat.title?.trim() || opening || "Imported chat",
      titled: true,
      pinned: chat.pinned,
      options: cleanOptions({ instructions: instructions.data }),
      archived: chat.archived,
      createdAt: new Date(createdAt),
      updatedAt: new Date(chat.updatedAt ?? turns.at(-1)?.at ?? createdAt),
    },
    head,
    runs,
    files: chat.files,
  };
}
