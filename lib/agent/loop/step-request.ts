import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { type Span, uncompacted } from "../../log/compaction.ts";
import { filesIn, toHistory } from "../../log/history.ts";
import type { Model, StepRequest } from "../../models/model.ts";
import type { ModelOptions } from "../../protocol/chat-options.ts";
import type { ModelFile } from "../../protocol/files.ts";
import { estimateTokens, IMAGE_TOKENS } from "../../util/tokens.ts";
import type { Offer } from "../extension.ts";
import type { Job } from "./job.ts";

export type PreparedStep = {
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  options: ModelOptions & Pick<StepRequest, "cacheKey">;
  /** How many of the run's steers the prompt holds. */
  steers: number;
  tokens: number;
};

export async function fileContents({ runtime }: Job, spans: Span[]): Promise<Map<string, ModelFile>> {
  const ids = filesIn(spans).map(({ id }) => id);
  return ids.length > 0 ? runtime.files.contents(ids) : new Map();
}

type Part = Exclude<LanguageModelV4Prompt[number]["content"], string>[number];

function tokensOfPart(part: Part): number {
  if (part.type === "text" || part.type === "reasoning") return estimateTokens(part.text);
  if (part.type === "file") return IMAGE_TOKENS;
  const withoutImages = (key: string, value: { type?: string } | null): unknown =>
    key === "data" && value?.type === "data" ? "    ".repeat(IMAGE_TOKENS) : value;
  return estimateTokens(JSON.stringify(part, withoutImages));
}

export function tokensIn(prompt: LanguageModelV4Prompt): number {
  let tokens = 0;
  for (const { content } of prompt) {
    if (typeof content === "string") tokens += estimateTokens(content);
    else for (const part of content) tokens += tokensOfPart(part);
  }
  return tokens;
}

export async function prepareStep(job: Job, model: Model, offer: Offer): Promise<PreparedStep> {
  const { run } = job.attempt;
  const branch = [...job.earlier, run];
  const files = await fileContents(job, uncompacted(branch).spans);
  const prompt: LanguageModelV4Prompt = [
    {
      role: "system",
      content: offer.system
        .filter((text) => text.trim())
        .join("\n\n")
        .toWellFormed(),
    },
    ...toHistory(branch, { origin: model.origin, files }),
  ];
  const tools = offer.tools.map(
    ({ name, description, inputSchema }) => ({ type: "function", name, description, inputSchema }) as const,
  );
  const { effort, temperature, maxOutputTokens } = job.chat.options;
  return {
    prompt,
    tools,
    options: { effort, temperature, maxOutputTokens, cacheKey: job.chatId },
    steers: run.steers.length,
    tokens: tokensIn(prompt) + estimateTokens(JSON.stringify(tools)),
  };
}
