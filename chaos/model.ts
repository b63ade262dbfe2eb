// What the model does in a run. No word and no call's label comes twice, so each can be traced.
import { setTimeout as sleep } from "node:timers/promises";
import { labTool } from "../tests/support/mcp-lab.ts";
import { call, type ModelRequest, type Step } from "../tests/support/model-server.ts";
import { type Dice, diceFor } from "./dice.ts";
import type { Witnessed, World } from "./world.ts";

const WORD_GAP_MS = 25;
const TOOLS = ["write", "write", "read", "read", "publish", "publish", "stubborn", "ask"];

/** In the user's message, so that the model knows which run a request is for. */
export const markOf = (run: Witnessed): string => `[${run.id}]`;

export const replicaOf = ({ headers }: ModelRequest): string | undefined => headers.authorization?.split(" ")[1];

async function speak(request: ModelRequest, name: string, words: number): Promise<void> {
  for (let word = 0; word < words && request.isOpen; word++) {
    request.text(`${name}.${word} `);
    await sleep(WORD_GAP_MS);
  }
}

function someCalls(world: World, run: Witnessed, name: string, dice: Dice): Step {
  const calls = Array.from({ length: dice.between(1, 3) }, (_, index): [string, object] => {
    const label = `${name}-${index}`;
    run.labels.push(label);
    const hold = dice.chance(0.5);
    if (hold) world.releaseIn(dice.between(50, 900), label);
    return [labTool(dice.pick(TOOLS)), { label, hold }];
  });
  return call(...calls);
}

/** Answers the requests of one chat, whose runs so far are `runs`. */
export function modelFor(world: World, runs: Witnessed[]): Step {
  return async (request) => {
    const said = request.texts("user").join();
    const run = runs.reduce((a, b) => (said.lastIndexOf(markOf(b)) > said.lastIndexOf(markOf(a)) ? b : a));
    const step = run.requests.push(request) - 1;
    const name = `${run.id}-${step}`;
    const dice = diceFor(world.seed, "model", name);
    if (step < diceFor(world.seed, "steps", run.id).pick([0, 0, 1, 1, 2])) {
      await speak(request, name, dice.between(0, 8));
      if (request.isOpen) someCalls(world, run, name, dice)(request);
    } else if (run.isEndless) {
      // A model that has fallen silent gives its run no write that could fail, and is paid all the same.
      await speak(request, name, dice.chance(0.3) ? dice.between(0, 5) : Number.POSITIVE_INFINITY);
    } else {
      await speak(request, name, dice.between(3, 40));
      if (request.isOpen) request.finish();
    }
  };
}
