// What the meter adds to a request, and how the report of usage grows with the ledger.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MEMBER_LIMITS } from "../lib/accounts/limits.ts";
import { type OpenParts, openParts } from "../lib/compose.ts";
import type { Meter } from "../lib/models/meter.ts";
import type { Model, StepListener } from "../lib/models/model.ts";
import { readSettings } from "../lib/settings/read-settings.ts";
import { dayOf } from "../lib/spending/months.ts";
import { setPrice } from "../lib/spending/prices.ts";
import { usageReport } from "../lib/spending/reports.ts";
import { type LedgerRow, writeLedger } from "../lib/spending/write-ledger.ts";
import { newDataDir } from "../tests/support/database.ts";
import { MAIN_MODEL, type ModelServer } from "../tests/support/model-server.ts";
import { startPostgres } from "../tests/support/postgres.ts";
import { medianOf, percentile } from "./client.ts";
import { TOKEN_GAP_MS, TOKENS } from "./streams.ts";
import { cpuMs } from "./usage.ts";

/** The app's parts in this process, where every member has a budget. `pids` are its database's. */
export type Metered = OpenParts & { pids: number[] };

export async function startMetered(model: ModelServer, onPostgres: boolean): Promise<Metered> {
  const postgres = onPostgres ? await startPostgres({ durable: true }) : undefined;
  const dataDir = await newDataDir();
  const env = { ...model.env, SAYWHEN_DATA_DIR: dataDir, DATABASE_URL: await postgres?.newDatabase() };
  const parts = await openParts({ settings: readSettings(env), observer: { onSettled() {}, onError: console.error } });
  await setPrice(parts.database, { model: MAIN_MODEL, input: 3, output: 15 });
  await parts.documents.set(MEMBER_LIMITS, { monthlyBudget: 1000 });
  async function close(): Promise<void> {
    await parts.close();
    await postgres?.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
  return { ...parts, pids: postgres ? [postgres.pid()] : [], close };
}

const NO_METER: Meter = {
  prepare: async () => {},
  admit: async () => {},
  begin: async (_, model) => ({
    send: (request, listener) => model.step(request, listener),
    charge: () => ({ usage: { inputTokens: 0, outputTokens: 0, estimated: true } }),
  }),
};

const IGNORE: StepListener = { delta() {}, markAsReasoning() {}, partEnd() {}, callStart() {}, retry() {} };
const TICKING: Model = {
  provider: "bench",
  name: MAIN_MODEL,
  origin: "bench",
  async step(_, listener) {
    for (let sent = 0; sent < TOKENS; sent++) {
      listener.delta("text", "word ");
      await sleep(TOKEN_GAP_MS);
    }
    return { finish: "stop", calls: [] };
  },
};

/** The streams come from a model that does nothing else, each for another person. */
export async function meterCpuMsPer1000Tokens({ meter, pids }: Metered, streams: number): Promise<number> {
  const usedMs = (): number => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000 + cpuMs(pids);
  async function cpuWith(used: Meter): Promise<number> {
    const before = usedMs();
    async function stream(index: number): Promise<void> {
      await sleep(index * TOKEN_GAP_MS);
      const userId = `member-${index}`;
      await used.prepare(userId);
      const request = await used.begin({ userId, purpose: "step" }, TICKING);
      await request.send({ prompt: [], tools: [], signal: new AbortController().signal }, IGNORE);
    }
    await Promise.all(Array.from({ length: streams }, (_, index) => stream(index)));
    await meter.flush();
    return usedMs() - before;
  }
  await cpuWith(meter);
  return (((await cpuWith(meter)) - (await cpuWith(NO_METER))) / (streams * TOKENS)) * 1000;
}

const ROUND_TRIP_MS = 200;

/** Each statement on a run's path is made so slow that the time to the first token counts those that it waits for. */
export async function roundTrips(parts: Metered, model: ModelServer, isMetered: boolean): Promise<number> {
  const { database, meter, agent } = parts;
  const [{ prepared }, own] = [database, { ...meter }];
  database.prepared = (...query) => sleep(ROUND_TRIP_MS).then(() => prepared(...query));
  if (!isMetered) Object.assign(meter, NO_METER);
  const trips: number[] = [];
  while (trips.length < 3) {
    const { tag } = model.script();
    const began = performance.now();
    const run = await agent.chat(tag, randomUUID()).prompt({ message: { parts: [{ type: "text", text: tag }] } });
    while ((await run.next())?.every(({ type }) => type !== "text-delta"));
    trips.push(Math.floor((performance.now() - began) / ROUND_TRIP_MS));
    while (await run.next());
  }
  database.prepared = prepared;
  Object.assign(meter, own);
  return percentile(trips, 0.5);
}

const [PEOPLE, MODELS, DAYS, BATCH] = [20, 5, 28, 5000];

function requestNumber(number: number): LedgerRow {
  const day = `${dayOf(Date.now()).slice(0, 8)}${String((Math.floor(number / PEOPLE / MODELS) % DAYS) + 1).padStart(2, "0")}`;
  const [payerId, model] = [`person-${number % PEOPLE}`, `model-${Math.floor(number / PEOPLE) % MODELS}`];
  const usage = { inputTokens: 2000, outputTokens: 300, estimated: false };
  const key = { id: randomUUID(), payerId, day, provider: "bench", model, purpose: "step" };
  return { key, charge: { usage, cost: { usd: 0.0105, estimated: false } }, refused: false };
}

/** Fills this month's ledger, through the statement that the meter uses, to each size in turn. */
export async function usageReportMs({ database }: Metered, sizes: number[]): Promise<Record<string, number>[]> {
  const figures: Record<string, number>[] = [];
  let written = 0;
  for (const size of sizes) {
    for (; written < size; written += BATCH) {
      await writeLedger(
        database,
        Array.from({ length: BATCH }, (_, index) => requestNumber(written + index)),
      );
    }
    const timed = (userId?: string): Promise<number> =>
      medianOf(21, async () => {
        const began = performance.now();
        const { total } = await usageReport(database, {}, userId);
        if (total.requests !== size / (userId ? PEOPLE : 1)) throw new Error(`It counted ${total.requests} requests.`);
        return performance.now() - began;
      });
    figures.push({ onePersonMs: await timed("person-0"), everyoneMs: await timed() });
  }
  return figures;
}
