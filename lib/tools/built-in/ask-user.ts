import { z } from "zod";
import { inputRules } from "../define-tool.ts";
import type { AskingTool } from "../tool.ts";

const { parse, ...rules } = inputRules(
  z.object({
    question: z.string().min(1),
    options: z.array(z.string()).optional().describe("Short answers to pick from."),
  }),
);

export const askUser: AskingTool = {
  name: "ask_user",
  description: "Ask the user a question and wait for the answer. Use it only when you cannot go on without one.",
  readOnly: false,
  ...rules,
  question(input) {
    const { question, options } = parse(input);
    return { message: question, ...(options?.length ? { options } : {}) };
  },
};
