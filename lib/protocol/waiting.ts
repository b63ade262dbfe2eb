import type { JSONObject } from "@ai-sdk/provider";
import { z } from "zod";
import { anyObject, Hook, RunStatus } from "./receipt-schemas.ts";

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

const RunAtAGlance = z.object({
  chatId: z.string(),
  status: RunStatus.extract(["running", "blocked"]),
  waiting: z.number().describe("How many approvals and questions it has. A running run's are its sub-agents'."),
  version: z.string().describe("Changes whenever the run does anything but write text."),
});
export type RunAtAGlance = z.infer<typeof RunAtAGlance>;

export const ActiveRuns = z.object({ runs: z.array(RunAtAGlance).describe("The oldest comes first.") });
export type ActiveRuns = z.infer<typeof ActiveRuns>;
