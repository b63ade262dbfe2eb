import { z } from "zod";
import { FileReply } from "./chat-replies.ts";
import type { FileVersion } from "./files.ts";
import { Id, Moment } from "./ids.ts";
import type { ChatMessage } from "./messages.ts";
import { anyObject } from "./receipt-schemas.ts";

export const ShareBody = z.object({
  public: z.boolean().default(false).describe("Anyone with the link may read it, without signing in."),
  runId: Id.optional().describe("The last answer that the person has seen. If the branch ends in another: 409."),
});

export const ShareLink = z.object({
  id: z.string(),
  url: z.string(),
  chatId: z.string(),
  title: z.string(),
  public: z.boolean(),
  createdAt: Moment,
});
export type ShareLink = z.infer<typeof ShareLink>;

export const SharingRules = z.object({ allowPublic: z.boolean() });
export type SharingRules = z.infer<typeof SharingRules>;

export const ShareLinks = SharingRules.extend({
  links: z.array(ShareLink).describe("Newest first."),
  accounts: z.boolean().describe("Without accounts, every link is open to whoever can reach the server."),
});
export type ShareLinks = z.infer<typeof ShareLinks>;

export const SharedChat = z.object({
  title: z.string(),
  sharedAt: Moment.optional(),
  messages: z.array(anyObject<ChatMessage>()).describe("As in a transcript."),
  subAgents: z.record(z.string(), anyObject<ChatMessage>()).describe("Each sub-agent's answer, by its call's id."),
  files: z.array(FileReply).describe("The current versions. Read through a link, a file's id is its address."),
  versions: z.array(z.object({ name: z.string(), versions: z.array(anyObject<FileVersion>()) })),
});
export type SharedChat = z.infer<typeof SharedChat>;
