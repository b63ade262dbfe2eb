// From the calls that a model wrote to the events that record them, with all of a step's hooks asked at once.
import { randomInt } from "node:crypto";
import type { EventBody } from "../../log/events.ts";
import { callOf } from "../../log/run.ts";
import type { ModelCall, StepResult } from "../../models/model.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Job } from "./job.ts";

const ID_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** Providers repeat and omit their own ids. Mistral takes only nine letters and digits, and so does every other. */
const newCallId = (): string => Array.from({ length: 9 }, () => ID_ALPHABET[randomInt(ID_ALPHABET.length)]).join("");

function isAllowed({ chat, attempt: { run } }: Job, tool: string): boolean {
  return (
    chat.options.allowedTools.includes(tool) ||
    run.events.some(
      (event) =>
        event.type === "hook.answered" &&
        "approved" in event.answer &&
        event.answer.approved &&
        event.answer.always &&
        callOf(run, event.id).request.tool === tool,
    )
  );
}

function firstState(job: Job, id: string, call: ModelCall, tool: Tool | undefined, tools: Tool[]): EventBody[] {
  const fails = (output: string): EventBody[] => [{ type: "call.ended", id, outcome: "error", output }];
  if (!tool)
    return fails(
      `There is no tool named ${JSON.stringify(call.tool)}. The tools are: ${tools.map(({ name }) => name).join(", ")}.`,
    );
  const fault = call.invalid ?? tool.check(call.input);
  if (fault) return fails(`The call did not run, because its input is invalid: ${fault}`);
  if ("question" in tool)
    return [{ type: "hook.requested", id, hook: { kind: "question", ...tool.question(call.input) } }];
  return tool.needsApproval && !isAllowed(job, tool.name)
    ? [{ type: "hook.requested", id, hook: { kind: "approval" } }]
    : [];
}

export function requestCalls(job: Job, tools: Tool[], calls: ModelCall[], finish: StepResult["finish"]): EventBody[] {
  return calls.flatMap((call): EventBody[] => {
    const id = newCallId();
    const tool = tools.find(({ name }) => name === call.tool);
    const { input, extras } = call;
    const requested: EventBody = {
      type: "call.requested",
      id,
      tool: call.tool,
      input,
      readOnly: tool?.readOnly ?? false,
      extras,
    };
    // Arguments that the token limit cut before their first byte look like a valid `{}`.
    if (finish === "length") return [requested, { type: "call.ended", id, outcome: "not-started" }];
    return [requested, ...firstState(job, id, call, tool, tools)];
  });
}
