import type { JSONObject } from "@ai-sdk/provider";
import type { CallMetadata } from "../protocol/messages.ts";
import type { Call } from "./run.ts";

/** What a call's part carries beside its input and result. A call with nothing to add has no `toolMetadata`. */
export function withMetadata({ request, questions, changes, end }: Call): { toolMetadata?: CallMetadata & JSONObject } {
  const metadata: CallMetadata = {
    ...(end?.files && { files: end.files }),
    ...(questions && { questions }),
    ...(end && changes && { changes }),
    ...(request.cutOff && { cutOff: true }),
  };
  if (Object.keys(metadata).length === 0) return {};
  // A question's schema is JSON, though its type does not say so.
  return { toolMetadata: metadata as CallMetadata & JSONObject };
}
