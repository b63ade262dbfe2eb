// What a round runs on, all of it on loopback and in temporary folders, and what the round has seen.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, SAYWHEN } from "../tests/support/app.ts";
import { openMcpLab } from "../tests/support/mcp-lab.ts";
import { startModelServer } from "../tests/support/model-server.ts";
import { startPostgres } from "../tests/support/postgres.ts";
import { signUp } from "./people.ts";
import type { Replica, Served, WitnessedChat, WitnessedSchedule } from "./witnessed.ts";

export const LEASE_MS = 2000;

export type Check = "words" | "calls" | "spending" | "children" | "schedules" | "ledger" | "files" | "health";
export type Finding = { check: Check; about: string; what: string };

export type World = Awaited<ReturnType<typeof openWorld>>;

/** Empty: `startApp` would copy an embedded database into it, which a replica has no use for. */
const newFolder = (): string => mkdtempSync(join(tmpdir(), "saywhen-chaos-"));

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
    const databaseUrl = await postgres.newDatabase();
    const env = {
      ...model.env,
      DATABASE_URL: databaseUrl,
      SAYWHEN_AUTH: "on",
      SAYWHEN_SIGNUP: "open",
      SAYWHEN_MAX_RUNS_PER_USER: "off",
      SAYWHEN_MAX_REQUESTS_PER_MINUTE: "1000000",
      SAYWHEN_MAX_SIGN_INS_PER_MINUTE: "1000",
      SAYWHEN_MCP_CONFIG: lab.configFile,
      SAYWHEN_LEASE_SECONDS: String(LEASE_MS / 1000),
    };
    const starting = ["replica-a", "replica-b"].map(
      async (name): Promise<Replica> => ({
        name,
        app: await (await held(new App({ ...env, OPENAI_API_KEY: name }, newFolder(), SAYWHEN))).start(),
        state: "awake",
        awakeMs: 0,
        workingMs: 0,
        life: {},
      }),
    );
    await Promise.allSettled(starting);
    const replicas = (await Promise.all(starting)) as [Replica, Replica];
    const findings: Finding[] = [];
    const tally: Record<string, number> = {};
    return {
      seed,
      lab,
      /** Lets a held call go on, after a while. */
      releaseIn: (ms: number, label: string): void => void setTimeout(() => isOpen && lab.release(label), ms).unref(),
      model,
      postgres,
      databaseUrl,
      replicas,
      admin: await signUp(replicas[0].app, "admin"),
      isDatabaseUp: true,
      chats: [] as WitnessedChat[],
      schedules: [] as WitnessedSchedule[],
      /** The requests that the model has open. */
      serving: new Set<Served>(),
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
