// Every release's dump must open whole, for good. If this fails, add a migration or keep reading the old shape:
// do not make the dump again.

import { createReadStream, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readBackup } from "../../lib/db/backup-format.ts";
import { restoreBackup } from "../../lib/db/backup-restore.ts";
import { readMigrations } from "../../lib/db/migrate.ts";
import { openDriver } from "../../lib/db/open-database.ts";
import { EventBody } from "../../lib/log/events.ts";
import type { Transcript } from "../../lib/protocol/messages.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { PNG } from "../chats/samples.ts";
import { DATABASES, newDataDir } from "../support/database.ts";
import { openMcpLab } from "../support/mcp-lab.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";
import { endingOf, textOf } from "../support/view.ts";
import {
  AWKWARD,
  apiOf,
  NOTES,
  type Opened,
  openWithAccounts,
  PROVIDER_KEY,
  read,
  signIn,
  typed,
} from "./dump-support.ts";

type Shown = { apiKey: string; replies?: Record<string, object>; chats: { userId: string; transcript: Transcript }[] };

const FIXTURES = join(packageRoot, "tests", "fixtures");
const DUMPS = readdirSync(FIXTURES).filter((name) => /^dump-.*\.jsonl$/.test(name));
const fixture = (name: string) => readFileSync(join(FIXTURES, name), "utf8");

test("every type of event is in a dump", () => {
  const types = EventBody.options.map(({ shape }) => shape.type.value);
  const dumped = DUMPS.map(fixture).join();
  expect(types).toContain("run.started");
  expect(types.filter((type) => !dumped.includes(`\\"type\\":\\"${type}\\"`))).toEqual([]);
});

describe.each(DUMPS.flatMap((dump) => DATABASES.map((kind) => [dump, kind])))("%s on the %s database", (dump, kind) => {
  const shown: Shown = JSON.parse(fixture(dump.replace(".jsonl", ".shown.json")));
  const chat = (id: string) => app.agent.chat(id, shown.chats.find(({ transcript }) => transcript.id === id)!.userId);
  const lab = openMcpLab();
  const closers: (() => unknown)[] = [lab.close];
  let app: Opened;
  let model: ModelServer;
  /** Read before any test goes on with a chat. */
  const restored = new Map<string, Transcript>();

  beforeAll(async () => {
    const server = kind === "server" ? await startPostgres() : undefined;
    const dataDir = await newDataDir();
    model = await startModelServer();
    closers.push(model.close, () => Promise.all([server?.close(), rmSync(dataDir, { recursive: true })]));
    const databaseUrl = await server?.newDatabase();
    const driver = await openDriver({ databaseUrl, dataDir, leaseSeconds: 15 });
    const backup = await readBackup(createReadStream(join(FIXTURES, dump)), readMigrations().length);
    await restoreBackup(driver, backup).finally(() => driver.close());
    const env = { DATABASE_URL: databaseUrl, SAYWHEN_DATA_DIR: dataDir, SAYWHEN_MCP_CONFIG: lab.configFile };
    app = await openWithAccounts({ ...model.env, ...env });
    closers.push(app.close);
    for (const { transcript } of shown.chats) restored.set(transcript.id, await chat(transcript.id).transcript());
  });
  afterAll(async () => {
    for (const close of closers.toReversed()) await close();
  });

  async function historyOf(id: string) {
    expect(endingOf((await read(chat(id).prompt(typed("One more.")))).metadata)).toBe("completed");
    return model.untagged.requests.at(-1)!;
  }

  test("each chat reads as it did, and the one that was running is lost with its text", () => {
    for (const { transcript } of shown.chats) {
      if (transcript.id !== "running") expect(restored.get(transcript.id)).toMatchObject(transcript);
    }
    const [asked, answered] = restored.get("branches")!.messages;
    expect([textOf(asked), textOf(answered)]).toEqual([`Keep this: ${AWKWARD}`, `Kept: ${AWKWARD}`]);
    const [, lost] = restored.get("running")!.messages;
    expect([endingOf(lost?.metadata), textOf(lost)]).toEqual(["failed: lost", "Still streaming "]);
  });

  test("files keep their bytes, search finds, and the other branch can be selected", async () => {
    const bytesOf = async (chatId: string, name: string) => {
      const { id } = (await app.agent.chat(chatId, LOCAL_USER).files()).files.find((file) => file.name === name)!;
      return Buffer.from(await (await app.chats.serveFile(LOCAL_USER, id, { download: true })).arrayBuffer());
    };
    expect([await bytesOf("branches", "notes.txt"), await bytesOf("branches", "dot.png")]).toEqual([NOTES, PNG]);
    expect(String(await bytesOf("calls", "plan.md"))).toBe("The plan.");
    const { messages } = await app.chats.search(LOCAL_USER, "vermilion");
    expect(messages).toMatchObject([{ chatId: "branches", runId: "first-colour" }]);
    await chat("branches").select("first-colour");
    expect(textOf((await chat("branches").transcript()).messages.at(-1))).toBe("Vermilion.");
  });

  test.runIf(dump === "dump-0.1.0.jsonl")("a text is read in the encoding that it was stored with", async () => {
    const { id } = (await chat("branches").files()).files.find(({ name }) => name === "notes.txt")!;
    expect(await (await app.chats.serveFile(LOCAL_USER, id, {})).text()).toContain("Café au lait");
  });

  test.skipIf(dump === "dump-0.1.0.jsonl")("an Undo and a person's edit still hold", async () => {
    expect(await chat("edits").files()).toMatchObject({
      files: [{ name: "a.md", size: 5 }],
      undone: [expect.any(String)],
    });
  });

  test.runIf(shown.replies)(
    "projects, their index, memories, schedules and shared links read as they did",
    async () => {
      const api = apiOf(app, shown.apiKey);
      for (const [path, reply] of Object.entries(shown.replies!)) expect(await api("GET", path)).toMatchObject(reply);
    },
  );

  test("people sign in, and their keys and the stored provider's still work", async () => {
    expect(await signIn(app, "admin")).toMatchObject({ id: LOCAL_USER, admin: true });
    const member = await signIn(app, "member");
    expect(member).toMatchObject({ name: "member", admin: false });
    expect(await app.accounts.identify(new Headers({ authorization: `Bearer ${shown.apiKey}` }))).toEqual(member);
    const stored = (await app.accounts.providers.connected()).at(-1);
    expect(stored).toMatchObject({ name: "Stored", apiKey: PROVIDER_KEY, contextTokens: { large: 32_000 } });
  });

  test.runIf(dump === "dump-0.1.0.jsonl")("a browser that was signed in still is", async () => {
    // The dump's session would by now have run out by itself.
    await app.database.prepared("update sessions set expires_at = now() + interval '1 day'", []);
    const cookie =
      "saywhen.session_token=8cYp3ju6EYS1o47vS3O28eIP4DpgnzkY.MYc3iwShi6KxBvxuoLOE51cEoagr44hI0OWbzxBCPJ4%3D";
    expect(await app.accounts.identify(new Headers({ cookie }))).toMatchObject({ id: LOCAL_USER });
  });

  test("the blocked run can be answered, and its call runs with the stored input", async () => {
    const { calls } = (await chat("blocked").transcript()).messages[1]!.metadata!;
    const { metadata } = await read(chat("blocked").answer(new Map([[calls[0]!.id, { approved: true }]])));
    expect([endingOf(metadata), lab.calls()]).toEqual(["completed", ["started stored input", "effect stored input"]]);
  });

  test.each([
    ["branches", /Keep this: NUL.*Caf. au lait.*Page one.*Kept: NUL.*Name a colour/s],
    ["endings", /Answer in verse.*Broken.*Too long.*Stopped.*A steer that.*Left.*<system-reminder>.*One more/s],
    ["calls", /Wrote plan\.md.*A dot.*It went wrong.*Not yet.*Yes.*Be brief.*interrupted.*never started.*As you wish/s],
    ["summaries", /^(?!.*Turn one).*The latest summary/s],
    ["running", /Still streaming/],
  ])("the model gets the history of the %s chat", async (id, history) => {
    expect((await historyOf(id)).prompt).toMatch(history);
    expect(model.faults).toEqual([]);
  });
});
