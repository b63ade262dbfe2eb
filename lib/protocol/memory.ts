import { z } from "zod";
import { cleanText, oneLine } from "../util/text.ts";
import { Id, Moment } from "./ids.ts";
import { LONGEST_MEMORY } from "./memory-limits.ts";

/** One line, so that a memory cannot pass for several in the model's list. */
export const MemoryText = z
  .string()
  .overwrite((text) => oneLine(cleanText(text)))
  .min(1, "expected some text")
  .max(LONGEST_MEMORY, `expected at most ${LONGEST_MEMORY} characters`);

export const MemoryBody = z.object({ text: MemoryText });

export const Memory = z.object({ id: Id, text: MemoryText, createdAt: Moment, editedAt: Moment.optional() });
export type Memory = z.infer<typeof Memory>;

export const KeptMemory = Memory.extend({
  forgotten: z.boolean().describe("No model is given it. It is kept so that Undo or Redo can bring it back."),
});
export type KeptMemory = z.infer<typeof KeptMemory>;

export const MemoryList = z.object({
  memories: z.array(Memory).describe("Oldest first."),
  used: z.number().describe("Characters, of `size`."),
  size: z.number(),
});
export type MemoryList = z.infer<typeof MemoryList>;

export type ChatHit = {
  chatId: string;
  title: string;
  day: string;
  user: string;
  assistant: string;
  /** The memories that this turn made. It very likely repeats their words, so it is shown only while they exist. */
  memories?: string[];
};

/** The result of `search_chats`. */
export type ChatHits = { note: string; hits: ChatHit[] };
