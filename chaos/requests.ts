// A user's requests, each to whichever replica the dice pick, as behind a load balancer.
import { setTimeout as sleep } from "node:timers/promises";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import { textOf, View } from "../tests/support/view.ts";
import type { Dice } from "./dice.ts";
import type { Replica, Witnessed, World } from "./world.ts";

/** Far longer than any fault lasts. */
export const PATIENCE_MS = 30_000;

export type Turn = { world: World; run: Witnessed; dice: Dice };

/** A frozen one too: nothing tells it from a slow one. */
export const anyReplica = ({ world, dice }: Turn): Replica =>
  dice.pick(world.replicas.filter(({ state }) => state !== "dead"));

/** `undefined` if the connection failed. */
async function ask(turn: Turn, method: string, path: string, body?: object) {
  const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
  return anyReplica(turn)
    .app.request(method, `/api/chat/${turn.run.chatId}${path}`, body, options)
    .catch(() => undefined);
}

/** Without a body it watches. */
export function openStream(turn: Turn, { app }: Replica, body?: object): View {
  const { run } = turn;
  const view = new View(`${app.url}/api/chat${body ? "" : `/${run.chatId}/stream`}`, body);
  view.ended.then(() => {
    if (view.runId !== run.id) return;
    run.exists = true;
    run.sightings.push(view);
  });
  return view;
}

export async function reload(turn: Turn): Promise<void> {
  const { run } = turn;
  const messages: ChatMessage[] = (await ask(turn, "GET", "?limit=2"))?.json.messages ?? [];
  const answer = messages.find(({ id }) => id === run.id);
  if (answer) run.sightings.push({ text: textOf(answer), receipt: answer.metadata });
}

export async function steer(turn: Turn): Promise<void> {
  const { run } = turn;
  const text = `Steer ${run.id} ${turn.dice.between(0, 999_999)}.`;
  if ((await ask(turn, "POST", "/steer", { runId: run.id, text }))?.status === 202) run.acceptedSteers.push(text);
}

/** Presses Stop until it is answered. */
export async function stop(turn: Turn): Promise<void> {
  const { world, run } = turn;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(150)) {
    const reply = await ask(turn, "POST", "/stop", { runId: run.id });
    if (reply?.status === 404 && !run.exists) return;
    if (reply?.status !== 200) continue;
    run.exists = true;
    run.stopReceipt ??= reply.json;
    return;
  }
  world.report("spending", run.id, `No replica answered Stop in ${PATIENCE_MS / 1000} s.`);
}
