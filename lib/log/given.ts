// What the model was given beside the messages. A step stores only what differs from the step before it.
import { isDeepStrictEqual } from "node:util";
import type { RunInput } from "../protocol/messages.ts";
import { uncompacted } from "./compaction.ts";
import type { Given, RunEvent } from "./events.ts";
import { filesIn } from "./history.ts";
import type { Run, Step } from "./run.ts";

const NOTHING: Required<Given> = { ownInstructions: "", chatInstructions: "", memories: [], tools: [] };

const stepsOf = (branch: Run[]): Step[] => branch.flatMap(({ steps }) => steps);

const givenAfter = (steps: Step[]): Required<Given> =>
  steps.reduce((before, { start }) => Object.assign(before, start.given), { ...NOTHING });

/** What the next step of this branch has to store. */
export function changeInGiven(branch: Run[], now: Given): Given | undefined {
  const before = givenAfter(stepsOf(branch));
  const changed = Object.entries({ ...NOTHING, ...now }).filter(
    ([name, value]) => !isDeepStrictEqual(value, before[name as keyof Given]),
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** For a log that others may read. */
export function withoutOwnInstructions(event: RunEvent): RunEvent {
  if (event.type !== "step.started" || !event.given?.ownInstructions) return event;
  return { ...event, given: { ...event.given, ownInstructions: "" } };
}

/** Of the branch's last run, in any of its steps. Nothing if it took none, or is older than this record. */
export function inputOf(branch: Run[]): RunInput | undefined {
  const steps = stepsOf(branch);
  const own = branch.at(-1)?.steps ?? [];
  if (own.length === 0 || !steps.some(({ start }) => start.given)) return undefined;
  const states = own.map((_, at) => givenAfter(steps.slice(0, steps.length - own.length + at + 1)));
  const { ownInstructions, chatInstructions } = givenAfter(steps);
  const ofProject = branch.flatMap(({ notes }) => notes).findLast(({ topic }) => topic === "project");
  const refused = (tool: string, { end }: Step): boolean =>
    !!end?.withheld?.includes("tools") || !!end?.withheldTools?.includes(tool);
  const tools = states.flatMap((state, at) => state.tools.filter((tool) => !refused(tool, own[at] as Step)));
  return {
    instructions: [
      { of: "person" as const, text: ownInstructions },
      { of: "chat" as const, text: chatInstructions },
      { of: "project" as const, text: ofProject?.text ?? "" },
    ].filter(({ text }) => text.trim()),
    memories: [...new Set(states.flatMap(({ memories }) => memories))],
    files: filesIn(uncompacted(branch).spans).map(({ file, abridged }) => ({ name: file.name, inPart: !!abridged })),
    tools: [...new Set(tools)],
  };
}
