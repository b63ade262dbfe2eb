// What each API is given to send one request, and how the end of its answer becomes a step's result.
import type { JSONObject, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import type { Outgoing } from "../dialects/dialect.ts";
import { isJson, parseJson } from "../failure.ts";
import type { ModelCall, StepResult } from "../model.ts";
import type { Output } from "../output.ts";
import type { Endpoint } from "../transport/address.ts";
import type { Http } from "../transport/http.ts";

/** A model, and the way to it. */
export type Destination = { http: Http; endpoint: Endpoint; model: string; stallSeconds: number };

/** One try at a step. */
export type Try = {
  request: Outgoing;
  signal: AbortSignal;
  output: Output;
  /** Takes the request's JSON, and gives what is to be sent. */
  adaptBody(body: string): string;
};

/** A call as the model wrote it: its input is text that has yet to be read. */
export type WrittenCall = { key?: number; name: string; args: string; extras?: SharedV4ProviderMetadata };

/** A name that the model made up goes back to it in the history, where strict servers check it. */
export const validName = (name: string): string =>
  name
    .trim()
    .replace(/[^\w-]/g, "_")
    .slice(0, 64) || "unnamed";

function callOf({ key, name, args, extras }: WrittenCall, wasCut: boolean): ModelCall {
  const call = { key, tool: validName(name), input: {}, ...(extras && { extras }) };
  const parsed = args.trim() === "" ? null : parseJson(args);
  // Some servers encode the arguments twice.
  const value = typeof parsed === "string" ? parseJson(parsed) : parsed;
  const isEmpty = value === null || (isJson(value) && Object.keys(value).length === 0);
  // A call that is cut before its first byte looks like one without arguments.
  if (wasCut && (isEmpty || !isJson(value))) return { ...call, invalid: "The token limit cut its arguments off." };
  if (isEmpty) return call;
  if (isJson(value)) return { ...call, input: value as JSONObject };
  return { ...call, invalid: `Its arguments are not a JSON object: ${args.slice(0, 200).toWellFormed()}` };
}

export function stepResult(finish: StepResult["finish"], calls: WrittenCall[], usage: StepResult["usage"]): StepResult {
  return {
    finish,
    calls: calls.map((call, n) => callOf(call, finish === "length" && n === calls.length - 1)),
    ...(usage && { usage }),
  };
}
