import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { type Span, uncompacted } from "../../log/compaction.ts";
import { filesIn, toHistory } from "../../log/history.ts";
import type { Model } from "../../models/model.ts";
import type { FileContent } from "../../protocol/files.ts";
import type { Tool } from "../../tools/tool.ts";
import { estimateTokens } from "../../util/text.ts";
import type { Job } from "./job.ts";

export type PreparedStep = {
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  /** How many of the run's steers the prompt holds. */
  steers: number;
  tokens: number;
};

const IMAGE_CHARACTERS = 4000;

export async function fileContents({ runtime }: Job, spans: Span[]): Promise<Map<string, FileContent>> {
  const ids = filesIn(spans).map(({ id }) => id);
  return ids.length > 0 ? runtime.files.contents(ids) : new Map();
}

function systemMessage({ profile, chat }: Job): string {
  // The day and not the time, so that a provider's prompt cache holds.
  const base =
    `You are a helpful assistant in Saywhen, a chat app. Today is ${new Date().toISOString().slice(0, 10)}. ` +
    "Answers are shown as Markdown, with LaTeX for formulas. Use a tool only when it helps.";
  return [base, profile.instructions, chat.options.instructions]
    .filter((text) => text?.trim())
    .join("\n\n")
    .toWellFormed();
}

function charactersIn(prompt: LanguageModelV4Prompt): number {
  let characters = 0;
  for (const { content } of prompt) {
    if (typeof content === "string") characters += content.length;
    else {
      for (const part of content) {
        if (part.type === "text" || part.type === "reasoning") characters += part.text.length;
        else if (part.type === "file") characters += IMAGE_CHARACTERS;
        else
          characters += JSON.stringify(part, (key, value) =>
            key === "data" && value?.type === "data" ? " ".repeat(IMAGE_CHARACTERS) : value,
          ).length;
      }
    }
  }
  return characters;
}

export async function prepareStep(job: Job, model: Model, offered: Tool[]): Promise<PreparedStep> {
  const { run } = job.attempt;
  const branch = [...job.earlier, run];
  const files = await fileContents(job, uncompacted(branch).spans);
  const prompt: LanguageModelV4Prompt = [
    { role: "system", content: systemMessage(job) },
    ...toHistory(branch, { origin: model.origin, files }),
  ];
  const tools = offered.map(
    ({ name, description, inputSchema }) => ({ type: "function", name, description, inputSchema }) as const,
  );
  return {
    prompt,
    tools,
    steers: run.steers.length,
    tokens: estimateTokens(charactersIn(prompt) + JSON.stringify(tools).length),
  };
}
