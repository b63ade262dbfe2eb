// For a program that brings its own AI SDK model to the library.
import type {
  LanguageModelV2,
  LanguageModelV3,
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4Prompt,
  LanguageModelV4StreamPart,
} from "@ai-sdk/provider";
import type { Try } from "./apis/api.ts";
import { readParts } from "./apis/read-parts.ts";
import { withoutLooseEnds, withTextResults } from "./dialects/adapt-prompt.ts";
import { isJson } from "./failure.ts";
import type { Model, Models, StepResult } from "./model.ts";
import { runStep, type Sender } from "./step.ts";

export type OwnModel = LanguageModelV4 | LanguageModelV3 | LanguageModelV2;

/** Before version 4, a file's data was not wrapped. */
function withBareFiles(prompt: LanguageModelV4Prompt): unknown {
  return prompt.map((message) => {
    if (message.role !== "user") return message;
    const content = message.content.map((part) => {
      if (part.type !== "file") return part;
      return { ...part, data: part.data.type === "data" ? part.data.data : part.data.type === "url" && part.data.url };
    });
    return { ...message, content };
  });
}

/** In version 2, the finish reason and the counts of tokens were bare values. */
function upgradeFinish(part: LanguageModelV4StreamPart): void {
  if (part.type !== "finish" || isJson(part.finishReason)) return;
  const { inputTokens, outputTokens } = part.usage;
  Object.assign(part, {
    finishReason: { unified: part.finishReason, raw: undefined },
    usage: { inputTokens: { total: inputTokens }, outputTokens: { total: outputTokens } },
  });
}

async function send(model: OwnModel, { request, signal, output }: Try): Promise<StepResult> {
  const { tools, maxOutputTokens, providerOptions } = request;
  const isCurrent = model.specificationVersion === "v4";
  const takesImageResults = isCurrent && /anthropic|google|responses/.test(model.provider);
  const prompt = withoutLooseEnds(takesImageResults ? request.prompt : withTextResults(request.prompt));
  const options = {
    prompt: isCurrent ? prompt : withBareFiles(prompt),
    tools: tools.length > 0 ? tools : undefined,
    maxOutputTokens,
    providerOptions,
    abortSignal: signal,
  };
  const { stream } = await (model as LanguageModelV4).doStream(options as LanguageModelV4CallOptions);
  return readParts(stream, output, signal, upgradeFinish);
}

/** Every chat gets this one model, whatever providers are connected and whichever model the chat names. */
export function modelsOf(own: OwnModel, options: { contextTokens?: number } = {}): Models {
  if (!["v2", "v3", "v4"].includes(own?.specificationVersion)) {
    throw new TypeError('`model` must be a language model of the AI SDK, version 5 or later, such as openai("gpt-5").');
  }
  let dialects: string[] = [];
  const sender: Sender = {
    send: (attempt) => send(own, attempt),
    learned: () => dialects,
    learn(names) {
      dialects = names;
    },
  };
  const model: Model = {
    provider: own.provider,
    name: own.modelId,
    origin: `${own.provider}/${own.modelId}`,
    contextTokens: options.contextTokens,
    step: (request, listener) => runStep(sender, request, listener),
  };
  const models = [{ id: model.name, contextTokens: model.contextTokens }];
  return {
    resolve: async () => model,
    list: async () => models,
    check: async () => ({ ok: true, models }),
    close: async () => {},
  };
}
