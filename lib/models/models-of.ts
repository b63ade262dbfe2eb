// For a program that brings its own AI SDK model to the library.
import type {
  LanguageModelV2,
  LanguageModelV3,
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4Prompt,
  LanguageModelV4StreamPart,
  SharedV4Warning,
} from "@ai-sdk/provider";
import type { Try } from "./apis/api.ts";
import { readParts } from "./apis/read-parts.ts";
import { type NativeApi, sdkCall } from "./apis/sdk-call.ts";
import { publishedFor } from "./catalog/published.ts";
import type { OptionName } from "./dialects/adapt-options.ts";
import { withTextResults } from "./dialects/adapt-prompt.ts";
import { fieldsOf, isJson } from "./failure.ts";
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
  const { inputTokens, outputTokens, cachedInputTokens, reasoningTokens } = fieldsOf(part.usage);
  Object.assign(part, {
    finishReason: { unified: part.finishReason, raw: undefined },
    usage: {
      inputTokens: { total: inputTokens, cacheRead: cachedInputTokens },
      outputTokens: { total: outputTokens, reasoning: reasoningTokens },
    },
  });
}

/** A provider warns of each setting that it leaves out. Version 2 had another word for that. */
function optionsLeftOut(warnings: SharedV4Warning[]): OptionName[] {
  return warnings.flatMap((warning): OptionName[] => {
    const { type, feature, setting = feature } = fieldsOf(warning);
    if (!String(type).startsWith("unsupported")) return [];
    if (setting === "reasoning" || setting === "reasoningEffort") return ["effort"];
    return setting === "temperature" ? [setting] : [];
  });
}

const APIS: NativeApi[] = ["anthropic", "google", "responses"];

async function send(model: OwnModel, { request, signal, output }: Try): Promise<StepResult> {
  const isCurrent = model.specificationVersion === "v4";
  const api = isCurrent ? APIS.find((name) => model.provider.includes(name)) : undefined;
  const call = sdkCall(request, api ? request.prompt : withTextResults(request.prompt), model.modelId, api);
  const options = { ...call, prompt: isCurrent ? call.prompt : withBareFiles(call.prompt), abortSignal: signal };
  const { stream } = await (model as LanguageModelV4).doStream(options as LanguageModelV4CallOptions);
  // Before version 4, there was no effort that every provider understood.
  const leftOut: OptionName[] = isCurrent && call.reasoning ? [] : ["effort"];
  const result = await readParts(stream, output, signal, (part) => {
    upgradeFinish(part);
    if (part.type === "stream-start") leftOut.push(...optionsLeftOut(part.warnings));
  });
  const withheld = leftOut.filter((name) => request[name] !== undefined);
  return withheld.length > 0 ? { ...result, withheld } : result;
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
    async resolve() {
      const api = APIS.find((name) => own.provider.includes(name));
      const { contextTokens, listPrice } = await publishedFor({ api }, model.name);
      return { ...model, contextTokens: model.contextTokens ?? contextTokens, listPrice };
    },
    list: async () => models,
    check: async () => ({ ok: true, models }),
    close: async () => {},
  };
}
