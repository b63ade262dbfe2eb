import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { type Span, uncompacted } from "../../log/compaction.ts";
import type { Given } from "../../log/events.ts";
import { changeInGiven } from "../../log/given.ts";
import { filesIn, toHistory } from "../../log/history.ts";
import { unreadWarnings } from "../../log/unread-files.ts";
import type { Model, StepRequest, StepResult } from "../../models/model.ts";
import { tokensInRequest } from "../../models/prompt-tokens.ts";
import type { ModelOptions } from "../../protocol/chat-options.ts";
import type { ModelFile } from "../../protocol/files.ts";
import type { Offer } from "../extension.ts";
import { type Job, retold } from "./job.ts";

export type PreparedStep = {
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  options: ModelOptions & Pick<StepRequest, "cacheKey">;
  /** How many of the run's steers the prompt holds. */
  steers: number;
  tokens: number;
  given?: Given;
  /** With what the person must know of attachments that the model could not read. */
  withWarnings(result: StepResult): StepResult;
};

export async function fileContents({ runtime }: Job, spans: Span[]): Promise<Map<string, ModelFile>> {
  const given = filesIn(spans);
  const starts = new Map<string, number>();
  for (const { file, abridged } of given)
    if (abridged?.characters !== undefined) starts.set(file.id, abridged.characters);
  const ids = given.map(({ file }) => file.id);
  return ids.length > 0 ? runtime.files.contents(ids, starts) : new Map();
}

export async function prepareStep(job: Job, model: Model, offer: Offer): Promise<PreparedStep> {
  const { run } = job.attempt;
  const branch = await retold(job, [...job.earlier, run], "step");
  const { spans } = uncompacted(branch);
  const files = await fileContents(job, spans);
  const withoutTools = !offer.tools.some(({ name }) => name === "read_file" || name === "run_sql");
  const prompt: LanguageModelV4Prompt = [
    {
      role: "system",
      content: offer.system
        .filter((text) => text.trim())
        .join("\n\n")
        .toWellFormed(),
    },
    ...toHistory(branch, { origin: model.origin, files, withoutTools }),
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
    given: job.parent ? undefined : changeInGiven(branch, { ...offer.given, tools: tools.map(({ name }) => name) }),
    tokens: tokensInRequest({ prompt, tools }),
    withWarnings(result) {
      const { withheld = [], warnings = [] } = result;
      const lacks = { tools: withoutTools || withheld.includes("tools"), sight: withheld.includes("images") };
      const unread = unreadWarnings(filesIn(spans), lacks);
      return unread.length > 0 ? { ...result, warnings: [...warnings, ...unread] } : result;
    },
  };
}
