// A person's limit on runs. Each run with an owner takes one of their numbered slots, and a unique index keeps two
// from sharing one. So the limit is exact over any number of replicas, with no lock and no query of its own.
import { randomInt } from "node:crypto";
import type { Database, Parameter } from "./database.ts";
import { driverError, isUniqueViolation } from "./errors.ts";

/** Without `runs`, there is no limit. */
export type RunLimit = { userId: string; runs?: number };

/** It also counts runs that began under another limit, or none, and so have other slots. */
const countOf = (user: string): string =>
  `select count(*)::int from runs join chats on chats.id = chat_id where owner is not null and user_id = ${user}::text`;

/** `first` is the first of three parameters. */
function findSlot(first: number): string {
  const [user, runs, offset] = [`$${first}`, `$${first + 1}`, `$${first + 2}`];
  return `
    slot as (
      select name from (select (generate_series(1, ${runs}::int) + ${offset}::int) % ${runs}::int || ' ' || ${user}::text as name) every
      where not exists (select from runs where slot = name and owner is not null offset 0) limit 1
    ), room as (select where exists (select from slot) and (${countOf(user)}) < ${runs}::int)`;
}

const WITHOUT_LIMIT = "slot as (select null::text as name), room as (select)";

/**
 * Runs `rest` after `with slot as (…), room as (…),` and again if another took the same slot meanwhile. `slot` has a
 * free slot's name, and `room` has a row if the person may start a run.
 */
export async function withSlot<Row extends unknown[]>(
  database: Database,
  rest: string,
  parameters: Parameter[],
  { userId, runs }: RunLimit,
  roomFor?: number,
): Promise<Row> {
  const statement = `with ${runs === undefined ? WITHOUT_LIMIT : findSlot(parameters.length + 1)}, ${rest}`;
  for (;;) {
    // Starting anywhere keeps a burst from fighting over the first free slot.
    const slot = runs === undefined ? [] : [userId, runs, randomInt(runs)];
    try {
      return (await database.prepared<Row>(statement, [...parameters, ...slot], roomFor))[0] as Row;
    } catch (error) {
      if (!isUniqueViolation(error) || !driverError(error).message.includes("runs_by_slot")) throw error;
    }
  }
}

/** Only a look, for refusing before any work is done. */
export async function hasRoom(database: Database, { userId, runs }: RunLimit): Promise<boolean> {
  return runs === undefined || ((await database.prepared<[number]>(countOf("$1"), [userId]))[0]?.[0] ?? 0) < runs;
}
