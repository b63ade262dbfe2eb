// Schedules that come due during the faults. Firings are counted by the chats that they made, and not by requests to
// the model: a run that is lost before its request has fired all the same.
import { isDeepStrictEqual } from "node:util";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import { FIRINGS_KEPT } from "../lib/protocol/schedule-limits.ts";
import type { Schedule } from "../lib/protocol/schedules.ts";
import { endingOf, textOf } from "../tests/support/view.ts";
import { pollWhileWorking } from "./clocks.ts";
import { diceFor } from "./dice.ts";
import { plainModel } from "./model.ts";
import { type Person, read } from "./people.ts";
import { ask, insist, type Visitor } from "./requests.ts";
import { query } from "./sql.ts";
import type { WitnessedSchedule } from "./witnessed.ts";
import type { World } from "./world.ts";

/** Twice what it takes if a replica dies before it can start the run, and another during it. */
const FIRE_WITHIN_MS = 20_000;
const LOOK_EVERY_MS = 300;
const MINUTE_MS = 60_000;

type Made = { witnessed: WitnessedSchedule; schedule: Schedule; path: string };

const isAtRest = ({ firings }: Schedule): boolean =>
  firings.every(({ status }) => status !== "starting" && status !== "running");

/** It asks only once, since asking again could make a second one. */
async function makeSchedule(visitor: Visitor, when: object): Promise<Made | undefined> {
  const { world, person, dice } = visitor;
  const script = world.model.script();
  const witnessed: WitnessedSchedule = { text: script.tag, person, served: [], chatIds: [] };
  script.otherwise = plainModel(world, witnessed.served, dice.between(1, 10));
  script.task.otherwise = plainModel(world, witnessed.served);
  world.schedules.push(witnessed);
  const reply = await ask(visitor, "POST", "/api/schedules", { text: script.tag, ...when });
  const made: Schedule[] =
    reply?.status === 200 ? [reply.json] : (await insist(visitor, "GET", "/api/schedules")).json.schedules;
  const schedule = made.find(({ text }) => text === script.tag);
  return schedule && { witnessed, schedule, path: `/api/schedules/${schedule.id}` };
}

/** The schedule once it is as wanted and none of its firings is open, or else as it is when that should have been. */
async function waitFor(visitor: Visitor, made: Made, isWanted: (schedule: Schedule) => boolean): Promise<Schedule> {
  const { world } = visitor;
  let { schedule } = made;
  async function look(): Promise<boolean> {
    schedule = (await insist(visitor, "GET", made.path)).json;
    return isWanted(schedule) && isAtRest(schedule);
  }
  if (!(await pollWhileWorking(world, FIRE_WITHIN_MS, look, LOOK_EVERY_MS))) {
    world.report("schedules", schedule.text, `It is overdue, with the firings ${JSON.stringify(schedule.firings)}.`);
  }
  return schedule;
}

async function planOnce(visitor: Visitor): Promise<void> {
  const at = Date.now() + visitor.dice.between(200, 800);
  const made = await makeSchedule(visitor, { at });
  if (!made) return;
  made.witnessed.timesDue = 1;
  const { text, firings, next } = await waitFor(visitor, made, (schedule) => schedule.firings.length > 0);
  if (firings.length > 1 || firings.some((firing) => firing.at < at) || (firings.length > 0 && next)) {
    visitor.world.report("schedules", text, `It was for ${at}, and has ${JSON.stringify({ firings, next })}.`);
  }
  // A person can have only so many. Its chat stays.
  await insist(visitor, "DELETE", made.path);
}

/** No fault lasts a minute, so no two of its times may have become one firing. */
async function endEveryMinute(visitor: Visitor, made: Made): Promise<void> {
  const end = Date.now();
  await waitFor(visitor, made, ({ next }) => next === undefined || next > end);
  await insist(visitor, "PATCH", made.path, { paused: true });
  const { text, firings, pausedBy } = await waitFor(visitor, made, () => true);
  const minuteOf = (time = 0): number => Math.floor(time / MINUTE_MS);
  const first = minuteOf(made.schedule.next);
  const last = Math.max(minuteOf(firings[0]?.at), pausedBy === "failures" ? 0 : minuteOf(end));
  const due = Array.from({ length: last - first + 1 }, (_, index) => last - index);
  const fired = firings.map(({ at }) => minuteOf(at));
  if (!isDeepStrictEqual(fired, due.slice(0, FIRINGS_KEPT))) {
    visitor.world.report("schedules", text, `It was due in the minutes [${due}], and fired in [${fired}].`);
  }
  made.witnessed.timesDue = due.length;
}

/** Each of the `planners` has a schedule for every minute, and makes one after another that fires once. */
export async function planAhead(world: World, person: Person, planners: number, goesOn: () => boolean): Promise<void> {
  const planning = Array.from({ length: planners }, async (_, planner) => {
    const visitor = { world, person, dice: diceFor(world.seed, "planner", planner) };
    const everyMinute = await makeSchedule(visitor, { cron: "* * * * *" });
    while (goesOn()) await planOnce(visitor);
    if (everyMinute) await endEveryMinute(visitor, everyMinute);
  });
  await Promise.all(planning);
}

export async function checkFirings(world: World): Promise<void> {
  const person = world.schedules[0]?.person;
  if (!person) return;
  // Not from the app's list, which could leave out an empty chat.
  for (const { id } of await query<{ id: string }>(world, "select id from chats where user_id = $1", person.id)) {
    const reply = await read<{ messages: ChatMessage[] }>(world.replicas[0].app, person, `/api/chat/${id}`);
    const [message, answer, ...more] = reply?.messages ?? [];
    const schedule = world.schedules.find(({ text }) => text === textOf(message));
    schedule?.chatIds.push(id);
    world.count("firings");
    world.count(`firing: ${endingOf(answer?.metadata)}`);
    if (!schedule || more.length > 0)
      world.report("schedules", id, `A firing's chat has ${reply?.messages.length} messages.`);
  }
  for (const { text, chatIds, timesDue = Math.min(1, chatIds.length) } of world.schedules) {
    if (chatIds.length !== timesDue)
      world.report("schedules", text, `It fired ${chatIds.length} times, and not ${timesDue}.`);
  }
}
