import type { JSONObject, LanguageModelV4FunctionTool, SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { ProviderApi } from "../../protocol/providers.ts";
import type { Json } from "../failure.ts";
import type { StepRequest } from "../model.ts";

/** A step's request, as dialects change it before an API puts it into its own JSON. */
export type Outgoing = Omit<StepRequest, "signal" | "retries"> & {
  /** Absent for a model that a program brought. */
  api?: ProviderApi;
  /** For the AI SDK's providers. */
  providerOptions?: SharedV4ProviderOptions;
  /** The step's tools, before any change. */
  offered: LanguageModelV4FunctionTool[];
};

/** One way in which a server differs, and what to do about it. */
export type Dialect = {
  /** Stored with what was learned of a model, so it never changes. */
  name: string;
  /** Matched against the whole error, whatever its status. */
  refusal: RegExp;
  /** Reads from the error what the change needs, such as a limit or a tool. If it finds none, the row does not apply. */
  detail?: (error: string, sent: Outgoing) => string | undefined;
  /** The refusal is about this one chat or this one moment, and says nothing of the model. */
  forget?: true;
  /** Also worth a try when a request is refused in words that no row knows. */
  lastResort?: true;
  /** Tried on an overflow, before the chat is compacted. */
  makesRoom?: true;
  /** The name of the row that takes this one's place if the server refuses the change as well. */
  fallback?: string;
  /** What the model then goes without. The receipt says so, as it does of any option that was left out. */
  withholds?: "images" | "tools";
  /** Changes the request, for any API. */
  request?: (request: Outgoing, detail: string) => Outgoing;
  /** Changes the JSON that was made of it. */
  body?: (body: Json) => Json;
  /** Undoes the change in a call that the model made. */
  input?: (input: JSONObject, tool: LanguageModelV4FunctionTool) => JSONObject;
};
