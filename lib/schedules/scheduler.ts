// Every server looks once a second for schedules that need something, with one query that reads only those.
import pLimit from "p-limit";
import { type Chore, startChore } from "../chats/chore.ts";
import { driverError, isOutage } from "../db/errors.ts";
import { LOCAL_USER } from "../protocol/providers.ts";
import { type Firer, fireIfDue, followUp } from "./fire.ts";

const PAUSE_MS = 1000;
const BATCH = 100;
/** Leaves most of the database's connections to people who are chatting. */
const AT_ONCE = 4;

/** Nothing starts for someone who cannot sign in to stop it: they are suspended, or accounts have been turned off. */
const ownerIsPresent = (hasAccounts: boolean): string =>
  hasAccounts ? "not exists (select from users where users.id = user_id and suspended)" : `user_id = '${LOCAL_USER}'`;

/** It has no parameters: with any, Postgres plans it anew each time once the table is large. */
const workQuery = (hasAccounts: boolean): string => `
  (select schedule_id, false from firings
    left join runs on runs.chat_id = firings.id and runs.id = firings.id
    where outcome is null and (
      status not in ('running', 'blocked') or status is null and retry_at <= now()
        and (select ${ownerIsPresent(hasAccounts)} from schedules where schedules.id = schedule_id))
    order by retry_at limit ${BATCH})
  union all
  (select id, true from schedules
    where next_at <= now() and ${ownerIsPresent(hasAccounts)}
      and not exists (select from firings where schedule_id = schedules.id and outcome is null)
    order by next_at limit ${BATCH})`;

/** One round. True if more may be waiting. */
export async function tendSchedules(firer: Firer, hasAccounts: boolean): Promise<boolean> {
  const work = await firer.database.prepared<[string, boolean]>(workQuery(hasAccounts), []);
  let hasFailed = false;
  await pLimit(AT_ONCE).map(work, ([id, isDue]) =>
    (isDue ? fireIfDue : followUp)(firer, id).catch((error: unknown) => {
      hasFailed = true;
      report(firer, error);
    }),
  );
  return work.length >= BATCH && !hasFailed;
}

function report({ onError }: Firer, error: unknown): void {
  if (!isOutage(error)) onError("firing schedules", driverError(error));
}

export const startScheduler = (firer: Firer, hasAccounts: boolean): Chore =>
  startChore(
    PAUSE_MS,
    () => tendSchedules(firer, hasAccounts),
    (error) => report(firer, error),
  );
