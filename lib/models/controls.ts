// What a program may ask of a model beyond a chat's options, and how each API spells it.
import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { fieldsOf, type Json } from "./failure.ts";

type SdkCall = LanguageModelV4CallOptions;

/** As the AI SDK takes them. Where one is absent, the model does as it usually does. */
export type Controls = Pick<SdkCall, "topP" | "stopSequences" | "seed" | "frequencyPenalty" | "presencePenalty"> & {
  toolChoice?: Exclude<SdkCall["toolChoice"], { type: "auto" }>;
  responseFormat?: Extract<SdkCall["responseFormat"], { type: "json" }> & { strict?: boolean };
};

function chatFormat({ schema, name, description, strict }: NonNullable<Controls["responseFormat"]>): Json {
  return schema ? { type: "json_schema", json_schema: { name, description, schema, strict } } : { type: "json_object" };
}

/** As fields of a Chat Completions request. */
export function chatControls({ toolChoice, responseFormat, ...controls }: Controls): Json {
  return {
    top_p: controls.topP,
    stop: controls.stopSequences,
    seed: controls.seed,
    frequency_penalty: controls.frequencyPenalty,
    presence_penalty: controls.presencePenalty,
    tool_choice:
      toolChoice?.type === "tool" ? { type: "function", function: { name: toolChoice.toolName } } : toolChoice?.type,
    response_format: responseFormat && chatFormat(responseFormat),
  };
}

function controlsIn(body: Json): Record<keyof Controls, unknown> {
  const config = fieldsOf(body.generationConfig);
  const { type = body.tool_choice, name } = fieldsOf(body.tool_choice);
  const choice = type ?? fieldsOf(fieldsOf(body.toolConfig).functionCallingConfig).mode;
  // For a Claude without structured output, the AI SDK forces a call of a tool whose input is the answer.
  const jsonTool = (type === "any" || name === "json") && JSON.stringify(body.tools).includes('"name":"json"');
  const format = body.response_format ?? fieldsOf(body.text).format ?? fieldsOf(body.output_config).format;
  return {
    topP: body.top_p ?? config.topP,
    stopSequences: body.stop ?? body.stop_sequences ?? config.stopSequences,
    seed: body.seed ?? config.seed,
    frequencyPenalty: body.frequency_penalty ?? config.frequencyPenalty,
    presencePenalty: body.presence_penalty ?? config.presencePenalty,
    toolChoice: ["auto", "AUTO", "VALIDATED"].includes(String(choice)) ? undefined : choice,
    responseFormat: format ?? config.responseMimeType ?? (jsonTool || undefined),
  };
}

/** Judged by the request's JSON, since the AI SDK leaves out what an API or a model does not have. */
export function controlsLeftOut(asked: Controls, json: string): (keyof Controls)[] {
  const set = (Object.keys(asked) as (keyof Controls)[]).filter((name) => asked[name] !== undefined);
  if (set.length === 0) return [];
  const sent = controlsIn(JSON.parse(json));
  return set.filter((name) => sent[name] === undefined);
}
