import type { Sample } from "../../protocol/demo-samples.ts";
import type { ModelCall } from "../model.ts";

/** `wordMs` is the pause after each word. */
export type Reply = { reasoning?: string; text: string; calls?: ModelCall[]; wordMs?: number };

/** One thing that the demo model can show. Its calls are real, and it goes on only while they succeed. */
export type Scene = {
  /** The person's message has it. */
  keyword: RegExp;
  /** Its line in the demo model's menu. */
  menu: string;
  /** Files that it works on. Unless they are attached, it writes them first. */
  samples?: Sample[];
  /** Replies that make calls, in order. */
  steps?: (Reply & { calls: ModelCall[] })[];
  /** Its last words, from what each call returned. Without this, it lists those results. */
  ending?(results: string[]): Reply;
};
