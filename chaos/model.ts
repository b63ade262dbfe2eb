// What the model does in a run. No word and no call's label comes twice, so each can be traced.
import { labTool } from "../tests/support/mcp-lab.ts";
import type { Step } from "../tests/support/model-server.ts";
import { type Dice, diceFor } from "./dice.ts";
import { Speaker } from "./speaker.ts";
import { newRun, type Served, treeOf, type Witnessed, type WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

const LAB_TOOLS = ["write", "write", "read", "read", "publish", "publish", "stubborn", "ask"];
/** Few, so that runs write over each other's files. */
export const FILE_NAMES = ["a.md", "b.md"];
/** How many steps with calls come before the last, and the share of them that delegate, at each depth. */
const DEPTHS = [
  { steps: [0, 0, 1, 1, 2], delegating: 0.2 },
  { steps: [0, 1, 1], delegating: 0.3 },
  { steps: [0, 1], delegating: 0 },
] as const;

type Scene = { world: World; chat: WitnessedChat; run: Witnessed; speaker: Speaker; dice: Dice };

/** A user's message or a sub-agent's task. It tells the model which run a request is for. */
export const markOf = (chat: WitnessedChat, run: Witnessed): string => `${chat.tag} [${run.id}]`;

function callLab({ world, run, speaker, dice }: Scene, label: string): void {
  run.labels.push(label);
  const hold = dice.chance(0.5);
  if (hold) world.releaseIn(dice.between(50, 900), label);
  speaker.call(labTool(dice.pick(LAB_TOOLS)))(JSON.stringify({ label, hold }));
}

function delegate({ chat, run, speaker, dice }: Scene, label: string): void {
  const child = newRun(label, run.isEndless && dice.chance(0.6), run);
  speaker.call("delegate")(JSON.stringify({ task: markOf(chat, child) }));
}

async function writeFile({ run, speaker, dice }: Scene, label: string, words: number): Promise<void> {
  const send = speaker.call("write_file");
  send(`{"name":"${dice.pick(FILE_NAMES)}","content":"`);
  await speaker.words(label, words, (word) => {
    run.writes.set(label, (run.writes.get(label) ?? "") + word);
    send(word);
  });
  if (speaker.served.request.isOpen) send('"}');
}

async function someCalls(scene: Scene, name: string, delegates: boolean): Promise<void> {
  const { speaker, dice } = scene;
  for (let index = dice.between(1, 3); index > 0 && speaker.served.request.isOpen; index--) {
    const label = `${name}-${index}`;
    if (delegates) delegate(scene, label);
    else if (dice.chance(0.25)) await writeFile(scene, label, dice.between(1, 6));
    else callLab(scene, label);
  }
}

async function goOnForEver(scene: Scene, name: string): Promise<void> {
  const { run, speaker, dice } = scene;
  // A model that has fallen silent gives its run no write that could fail, and is paid all the same.
  // But it would never use up a budget.
  const words = !run.top.budget && dice.chance(0.3) ? dice.between(0, 5) : Number.POSITIVE_INFINITY;
  if (words > 5 && dice.chance(0.3)) await writeFile(scene, `${name}-1`, words);
  else await speaker.speak(name, words);
}

/** Answers the requests of a chat's runs and sub-agents. */
export function modelFor(world: World, chat: WitnessedChat): Step {
  return async (request) => {
    const said = request.texts("user").join();
    const placeOf = (run: Witnessed): number => said.lastIndexOf(markOf(chat, run));
    const run = chat.runs.flatMap(treeOf).reduce((a, b) => (placeOf(b) > placeOf(a) ? b : a));
    const speaker = new Speaker(world, request, run);
    chat.served.push(speaker.served);
    const step = run.served.push(speaker.served) - 1;
    const name = `${run.id}-${step}`;
    const dice = diceFor(world.seed, "model", name);
    const scene = { world, chat, run, speaker, dice };
    const { steps, delegating } = DEPTHS[run.depth as 0 | 1 | 2];
    if (step < diceFor(world.seed, "steps", run.id).pick<number>(steps)) {
      await speaker.speak(name, dice.between(0, 4));
      await someCalls(scene, name, dice.chance(delegating));
    } else if (run.isEndless) return goOnForEver(scene, name);
    else await speaker.speak(name, dice.between(3, run.depth > 0 ? 8 : 15));
    speaker.finish();
  };
}

/** Answers with so many words and no call, as for a title or a firing. */
export function plainModel(world: World, served: Served[], words = 1): Step {
  return async (request) => {
    const speaker = new Speaker(world, request);
    served.push(speaker.served);
    await speaker.speak("plain", words);
    speaker.finish();
  };
}
