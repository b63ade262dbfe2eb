// A user's requests, each to whichever replica the dice pick, as behind a load balancer.
import { setTimeout as sleep } from "node:timers/promises";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import type { App } from "../tests/support/app.ts";
import { textOf, View } from "../tests/support/view.ts";
import { HOPELESS_MS, PATIENCE_MS, pollWhileWorking } from "./clocks.ts";
import type { Dice } from "./dice.ts";
import type { Person } from "./people.ts";
import type { Replica, Witnessed, WitnessedChat } from "./witnessed.ts";
import type { World } from "./world.ts";

const RETRY_MS = 300;

export type Visitor = { world: World; person: Person; dice: Dice };
export type Turn = Visitor & { chat: WitnessedChat; run: Witnessed };
type Reply = Awaited<ReturnType<App["request"]>>;

/** A frozen one too: nothing tells it from a slow one. */
export const anyReplica = ({ world, dice }: Visitor): Replica =>
  dice.pick(world.replicas.filter(({ state }) => state !== "dead"));

/** `undefined` if the connection failed. */
export function ask(visitor: Visitor, method: string, path: string, body?: object): Promise<Reply | undefined> {
  const options = { headers: visitor.person.headers, signal: AbortSignal.timeout(HOPELESS_MS) };
  return anyReplica(visitor)
    .app.request(method, path, body, options)
    .catch(() => undefined);
}

/** Asks until a replica has its database. Only for what does no harm when it is done twice. */
export async function insist(visitor: Visitor, method: string, path: string, body?: object): Promise<Reply> {
  for (const deadline = Date.now() + HOPELESS_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const reply = await ask(visitor, method, path, body);
    if (reply && reply.status < 500) return reply;
  }
  throw new Error(`No replica answered ${method} ${path}.`);
}

/** Without a body it watches. */
export function openStream({ chat, run, person }: Turn, { app }: Replica, body?: object): View {
  const view = new View(`${app.url}/api/chat${body ? "" : `/${chat.id}/stream`}`, body, person.headers);
  view.ended.then(() => {
    if (view.runId !== run.id) return;
    run.exists = true;
    run.sightings.push(view);
  });
  return view;
}

export async function reload(turn: Turn): Promise<void> {
  const { chat, run } = turn;
  const messages: ChatMessage[] = (await ask(turn, "GET", `/api/chat/${chat.id}?limit=2`))?.json.messages ?? [];
  const answer = messages.find(({ id }) => id === run.id);
  if (answer) run.sightings.push({ text: textOf(answer), receipt: answer.metadata });
}

export async function steer(turn: Turn): Promise<void> {
  const { chat, run } = turn;
  const text = `Steer ${run.id} ${turn.dice.between(0, 999_999)}.`;
  const reply = await ask(turn, "POST", `/api/chat/${chat.id}/steer`, { runId: run.id, text });
  if (reply?.status === 202) run.acceptedSteers.push(text);
}

/** Presses Stop until it is answered. */
export async function stop(turn: Turn): Promise<void> {
  const { world, chat, run } = turn;
  async function press(): Promise<boolean> {
    const reply = await ask(turn, "POST", `/api/chat/${chat.id}/stop`, { runId: run.id });
    if (reply?.status !== 200) return reply?.status === 404 && !run.exists;
    run.exists = true;
    run.stopReceipt ??= reply.json;
    return true;
  }
  if (!(await pollWhileWorking(world, PATIENCE_MS, press, RETRY_MS))) {
    world.report("spending", run.id, "No replica answered Stop.");
  }
}
