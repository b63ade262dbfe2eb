// What the administrator does. Only output has a price, so a budget is a number of tokens that the model may write.
import { setTimeout as sleep } from "node:timers/promises";
import { MAIN_MODEL, TASK_MODEL } from "../tests/support/model-server.ts";
import { diceFor } from "./dice.ts";
import { insist, type Turn, type Visitor } from "./requests.ts";
import type { World } from "./world.ts";

export const USD_PER_TOKEN = 0.001;

async function administer(
  { world, dice }: Omit<Visitor, "person">,
  method: string,
  path: string,
  body: object,
): Promise<void> {
  const { status, text } = await insist({ world, dice, person: world.admin }, method, path, body);
  if (status !== 200) world.report("health", "the administrator", `${method} ${path} got ${status}: ${text}`);
}

export async function setPrices(world: World): Promise<void> {
  const dice = diceFor(world.seed, "prices");
  for (const model of [MAIN_MODEL, TASK_MODEL]) {
    await administer({ world, dice }, "PUT", "/api/prices", { model, input: 0, output: USD_PER_TOKEN * 1e6 });
  }
}

/** Leaves the person so many tokens, or lifts their budget. */
export async function setBudget(turn: Turn, tokens: number | undefined): Promise<void> {
  const monthlyBudget =
    tokens === undefined ? null : (await insist(turn, "GET", "/api/usage")).json.total.usd + tokens * USD_PER_TOKEN;
  await administer(turn, "PATCH", `/api/users/${turn.person.id}`, { monthlyBudget });
}

export async function takeBudgetAway(turn: Turn, budget: { isTakenAway: boolean }): Promise<void> {
  await sleep(turn.dice.between(50, 600));
  await administer(turn, "PATCH", `/api/users/${turn.person.id}`, { monthlyBudget: 0 });
  budget.isTakenAway = true;
  turn.world.count("administrator: took a budget away");
}
