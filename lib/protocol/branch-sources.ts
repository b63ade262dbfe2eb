import { z } from "zod";
import { FileReply } from "./chat-replies.ts";
import { Source } from "./sources.ts";

export const BranchSources = z.object({
  sources: z.array(Source),
  files: z.array(FileReply).describe("Their files, without those that were deleted."),
  highest: z.record(z.string(), z.number()).describe("For each run, the highest number that it can cite."),
});
export type BranchSources = z.infer<typeof BranchSources>;
