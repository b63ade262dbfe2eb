// Whether a call needs a person's approval.
import type { JSONObject } from "@ai-sdk/provider";
import type { EventBody } from "../../log/events.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { ApprovalNeed, DelegatingTool, RunnableTool } from "../../tools/tool.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { Verdict } from "../extension.ts";
import { askExtensions, identityOf, type Job } from "./job.ts";

/** The events that hold a call back: a request for approval, or its failure. None: it may run. */
export async function holdBack(
  job: Job,
  id: string,
  tool: RunnableTool | DelegatingTool,
  input: JSONObject,
): Promise<EventBody[]> {
  const { signal } = job.attempt;
  // A sub-agent's own calls ask for themselves, so only an extension holds back its start.
  const needsApproval = "needsApproval" in tool && tool.needsApproval;
  const askTool = async (): Promise<ApprovalNeed> =>
    typeof needsApproval === "function" ? needsApproval(structuredClone(input), identityOf(job, id)) : needsApproval;
  let needsIt: ApprovalNeed;
  try {
    needsIt = await unlessAborted(askTool(), signal);
  } catch (error) {
    signal.throwIfAborted();
    const output = `The call did not run, because its tool could not tell whether it needs approval: ${messageOf(error)}`;
    return [{ type: "call.ended", id, outcome: "error", output }];
  }
  const verdict = await askExtensions<Verdict>(job, needsIt ? "ask" : "run", (extension, turn, soFar) =>
    extension.beforeCall?.(turn, { tool, input }, soFar),
  );
  const why = typeof needsIt === "object" && needsIt?.reason ? { reason: needsIt.reason } : {};
  return verdict === "ask" ? [{ type: "hook.requested", id, hook: { kind: "approval", ...why } }] : [];
}
