import type { JSONObject } from "@ai-sdk/provider";
import type { CallMetadata } from "../protocol/messages.ts";
import type { Call } from "./run.ts";

/** What a call's part carries beside its input and result. A call with nothing to add has no `toolMetadata`. */
export function withMetadata({ questions, end }: Call): { toolMetadata?: CallMetadata & JSONObject } {
  if (!questions && !end?.files) return {};
  const metadata: CallMetadata = { ...(end?.files && { files: end.files }), ...(questions && { questions }) };
  // A question's schema is JSON, though its type does not say so.
  return { toolMetadata: metadata as CallMetadata & JSONObject };
}
