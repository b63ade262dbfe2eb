import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { type Span, uncompacted } from "../../log/compaction.ts";
import { filesIn, toHistory } from "../../log/history.ts";
import type { Model, StepRequest } from "../../models/model.ts";
import { tokensInRequest } from "../../models/prompt-tokens.ts";
import type { ModelOptions } from "../../protocol/chat-options.ts";
import type { ModelFile } from "../../protocol/files.ts";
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
    tokens: tokensInRequest({ prompt, tools }),
  };
}
