import { z } from "zod";
import { inputRules } from "../tools/define-tool.ts";
import type { DelegatingTool } from "../tools/tool.ts";

const { parse, ...rules } = inputRules(
  z.object({ task: z.string().trim().min(1).describe("What to do, all that it needs to know, and what to report.") }),
);

export const delegateTool: DelegatingTool = {
  name: "delegate",
  description:
    "Give a task to a sub-agent, and get its report. It has your tools and this chat's files, but cannot read the " +
    "conversation. Several calls in a row run side by side. Use it for separate pieces of long work.",
  readOnly: false,
  // What its own calls do outside is counted by those calls.
  contained: true,
  mostPerRun: 24,
  ...rules,
  task: (input) => parse(input).task,
};
