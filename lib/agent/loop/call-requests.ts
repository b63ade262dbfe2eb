// From the calls that a model wrote to the events that record them, with all of a step's hooks asked at once.
import { readPartialInput } from "../../log/drafted-calls.ts";
import type { EventBody } from "../../log/events.ts";
import type { ModelCall, StepResult } from "../../models/model.ts";
import type { Tool } from "../../tools/tool.ts";
import { holdBack } from "./approval.ts";
import { type CallDrafts, newCallId } from "./call-drafts.ts";
import type { Job } from "./job.ts";

async function firstState(
  job: Job,
  id: string,
  call: ModelCall,
  tool: Tool | undefined,
  tools: Tool[],
): Promise<EventBody[]> {
  const fails = (output: string): EventBody[] => [{ type: "call.ended", id, outcome: "error", output }];
  if (!tool)
    return fails(
      `There is no tool named ${JSON.stringify(call.tool)}. The tools are: ${tools.map(({ name }) => name).join(", ")}.`,
    );
  const fault = call.invalid ?? tool.check(call.input);
  if (fault) return fails(`The call did not run, because its input is invalid: ${fault}`);
  if ("question" in tool)
    return [{ type: "hook.requested", id, hook: { kind: "question", ...tool.question(call.input) } }];
  // If it is cancelled meanwhile, the call is still recorded, as one that never started.
  return holdBack(job, id, tool, call.input).catch((error) =>
    job.attempt.signal.aborted ? [] : Promise.reject(error),
  );
}

export async function requestCalls(
  job: Job,
  tools: Tool[],
  { calls, finish }: StepResult,
  drafts: CallDrafts,
): Promise<EventBody[]> {
  const events = calls.map(async (call): Promise<EventBody[]> => {
    const draft = drafts.shown(call.key);
    const id = draft?.id ?? newCallId();
    const tool = tools.find(({ name }) => name === call.tool);
    // What the reader has seen of a draft stays, even if the call cannot run.
    const broken = call.invalid && draft && readPartialInput(draft.json);
    const requested: EventBody = {
      type: "call.requested",
      id,
      tool: call.tool,
      input: broken ? broken.input : call.input,
      readOnly: tool?.readOnly ?? false,
      extras: call.extras,
      ...(tool && "task" in tool && { delegates: true }),
      ...(tool?.contained && { contained: true }),
      ...(broken && finish === "length" && { cutOff: true }),
      ...(tool?.revision && { revision: tool.revision }),
    };
    // Arguments that the token limit cut before their first byte look like a valid `{}`.
    if (finish === "length") return [requested, { type: "call.ended", id, outcome: "not-started" }];
    return [requested, ...(await firstState(job, id, call, tool, tools))];
  });
  return (await Promise.all(events)).flat();
}
