// What a round runs on, all of it on loopback and in temporary folders, and what the round has seen.
import type { Receipt } from "../lib/protocol/receipt.ts";
import { type App, startApp } from "../tests/support/app.ts";
import { openMcpLab } from "../tests/support/mcp-lab.ts";
import { type ModelRequest, startModelServer } from "../tests/support/model-server.ts";
import { startPostgres } from "../tests/support/postgres.ts";

export const LEASE_MS = 2000;

/** Its name is also its API key, which tells the model whose request it has. */
export type Replica = { name: string; app: App; state: "awake" | "frozen" | "dead" };

export type Check = "words" | "calls" | "spending" | "health";
export type Finding = { check: Check; about: string; what: string };

/** What the user and the model know of a run, without asking the database. */
export type Witnessed = {
  id: string;
  chatId: string;
  /** Whether the model's last step goes on until somebody ends it. */
  isEndless: boolean;
  /** A client was told of it. */
  exists: boolean;
  /** The answer's text as each stream and each reload showed it. */
  sightings: { text: string; receipt?: Receipt }[];
  acceptedSteers: string[];
  approvedCalls: Set<string>;
  /** The reply to Stop, which promises that the run is over. */
  stopReceipt?: Receipt;
  /** The replica whose stream the user closed, having asked for that to stop the run. */
  leftReplica?: string;
  requests: ModelRequest[];
  /** The label of each call that the model made. */
  labels: string[];
};

export type World = Awaited<ReturnType<typeof openWorld>>;

export async function openWorld(seed: number) {
  const closers: (() => unknown)[] = [];
  let isOpen = true;
  async function close(): Promise<void> {
    isOpen = false;
    for (const closer of closers.splice(0).reverse()) await closer();
  }
  async function held<T extends { close(): unknown }>(opening: T | Promise<T>): Promise<T> {
    const opened = await opening;
    closers.push(() => opened.close());
    return opened;
  }

  try {
    const lab = await held(openMcpLab());
    const model = await held(startModelServer());
    const postgres = await held(startPostgres());
    const env = {
      ...model.env,
      DATABASE_URL: await postgres.newDatabase(),
      SAYWHEN_MCP_CONFIG: lab.configFile,
      SAYWHEN_LEASE_SECONDS: String(LEASE_MS / 1000),
    };
    const starting = ["replica-a", "replica-b"].map(
      async (name): Promise<Replica> => ({
        name,
        app: await held(startApp({ ...env, OPENAI_API_KEY: name })),
        state: "awake",
      }),
    );
    await Promise.allSettled(starting);
    const findings: Finding[] = [];
    const tally: Record<string, number> = {};
    return {
      seed,
      lab,
      /** Lets a held call go on, after a while. */
      releaseIn: (ms: number, label: string): void => void setTimeout(() => isOpen && lab.release(label), ms).unref(),
      model,
      postgres,
      replicas: await Promise.all(starting),
      isDatabaseUp: true,
      runs: [] as Witnessed[],
      findings,
      tally,
      report: (check: Check, about: string, what: string): void => void findings.push({ check, about, what }),
      count(what: string): void {
        tally[what] = (tally[what] ?? 0) + 1;
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
