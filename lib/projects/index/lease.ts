// One replica at a time indexes a project. It holds a lease, which a crash lets run out.
import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Database, Orm } from "../../db/database.ts";
import { projects } from "../../db/schema/projects.ts";
import { runInWorker } from "../../workers/pool.ts";

const LEASE_END = sql`now() + interval '15 seconds'`;
const RENEWAL_MS = 5000;
const WORKER_SECONDS = 300;

/** The project was deleted, or another replica has taken over. */
export class LeaseLost extends Error {}

export type Lease = {
  projectId: string;
  /** A transaction, during which no file joins or leaves the project. */
  write<T>(work: (tx: Orm) => Promise<T>): Promise<T>;
  inWorker<Result>(name: string, input: unknown): Promise<Result>;
  release(): Promise<void>;
};

const HAS_WORK = sql`id in (
  select project_id from project_cuts where not done union select project_id from project_blocks where built < version
)`;

/** Of the projects that have work waiting, the one whose last turn is longest ago. */
export async function leaseProject(database: Database, signal: AbortSignal): Promise<Lease | undefined> {
  const { orm } = database;
  const next = orm
    .select({ id: projects.id })
    .from(projects)
    .where(and(HAS_WORK, sql`coalesce(indexing_until <= now(), true)`))
    .orderBy(sql`indexing_until nulls first`)
    .limit(1)
    .for("no key update", { skipLocked: true });
  const [taken] = await orm
    .update(projects)
    .set({ indexingUntil: LEASE_END })
    .where(inArray(projects.id, next))
    .returning({ projectId: projects.id, userId: projects.userId, until: projects.indexingUntil });
  if (!taken?.until) return undefined;
  const { projectId, userId } = taken;
  // Whoever takes the lease over writes another end, so its end also tells whose it is.
  let until = taken.until;
  const isHeld = (): ReturnType<typeof and> => and(eq(projects.id, projectId), eq(projects.indexingUntil, until));

  const write: Lease["write"] = (work) => {
    signal.throwIfAborted();
    return database.transaction(async (tx) => {
      const [held] = await tx
        .update(projects)
        .set({ indexingUntil: LEASE_END })
        .where(isHeld())
        .returning({ until: projects.indexingUntil });
      if (!held?.until) throw new LeaseLost();
      const result = await work(tx);
      until = held.until;
      return result;
    });
  };

  return {
    projectId,
    write,
    async inWorker<Result>(name: string, input: unknown) {
      const job = runInWorker<Result>(name, input, { userId, signal, priority: "background", seconds: WORKER_SECONDS });
      const over = Promise.allSettled([job]);
      while (!(await Promise.race([over, sleep(RENEWAL_MS, undefined, { ref: false })]))) await write(async () => {});
      return job;
    },
    async release() {
      // A moment ago, since the column rounds to milliseconds and may round up.
      await orm.update(projects).set({ indexingUntil: sql`now() - interval '1 millisecond'` }).where(isHeld());
    },
  };
}
