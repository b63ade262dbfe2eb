import type { JSONObject } from "@ai-sdk/provider";
import { z } from "zod";
import { anyObject, Hook } from "./receipt-schemas.ts";

const WaitingCall = z.object({
  chatId: z.string().describe("The top chat, through which it is answered."),
  title: z.string().describe("That chat's."),
  runId: z.string(),
  callId: z.string(),
  tool: z.string(),
  input: anyObject<JSONObject>(),
  hook: Hook,
  task: z.string().optional().describe("If a sub-agent asks: its task."),
});
export type WaitingCall = z.infer<typeof WaitingCall>;

export const Waiting = z.object({
  waiting: z.array(WaitingCall).describe("The oldest run's come first."),
  running: z.number().describe("How many of this person's runs are at work."),
});
export type Waiting = z.infer<typeof Waiting>;
