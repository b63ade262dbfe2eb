// What people's own MCP sessions hold, while all are in use and once they are idle.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { pollFor } from "../lib/util/poll-for.ts";
import { openTestDatabase } from "../tests/support/database.ts";
import { openMcpFor } from "../tests/support/mcp-person.ts";
import { startWiki } from "../tests/support/oauth-wiki.ts";
import { medianOf } from "./client.ts";

const SERVERS = ["one", "two", "three"];
/** In place of two minutes. */
const IDLE_MS = 10_000;
const TOOLS = Array.from({ length: 40 }, (_, index) => ({
  name: `tool_${index}`,
  description: `${index}: ${"It does one thing, and says so at some length. ".repeat(12)}`,
  inputSchema: { type: "object" },
}));

function heapMb(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** One set of figures for each size of team. The heap is this process's, which the stand-in server shares. */
export async function measureMcpPeople(onPostgres: boolean, sizes: number[]): Promise<Record<string, number>[]> {
  const [database, wiki] = await Promise.all([openTestDatabase(onPostgres ? "server" : "embedded"), startWiki()]);
  Object.assign(wiki, { moreTools: TOOLS });
  const servers = Object.fromEntries(SERVERS.map((name) => [name, { url: `${wiki.url}/mcp/${name}` }]));
  const mcp = await openMcpFor(database, servers, { idleMs: IDLE_MS });
  const team: ReturnType<typeof mcp.person>[] = [];

  async function grow(size: number): Promise<void> {
    while (team.length < size) {
      const person = mcp.person(`person ${team.length}`);
      for (const name of SERVERS) await person.connect(name);
      team.push(person);
    }
  }

  async function everyoneCalls(): Promise<void> {
    const calls = team.map(async ({ tools, call }) => {
      for (const tool of await tools()) if (tool.name.endsWith("whoami")) await call(tool);
    });
    await Promise.all(calls);
  }

  async function listMs(): Promise<number> {
    const began = performance.now();
    await team.at(-1)?.tools();
    return performance.now() - began;
  }

  try {
    const figures: Record<string, number>[] = [];
    for (const size of sizes) {
      await grow(size);
      await everyoneCalls();
      const busy = { sessionsInUse: wiki.sessions.size, heapInUseMb: heapMb() };
      await pollFor(3 * IDLE_MS, () => wiki.sessions.size === 0);
      const listToolsMs = await medianOf(31, listMs);
      figures.push({ ...busy, sessionsIdle: wiki.sessions.size, heapIdleMb: heapMb(), listToolsMs });
    }
    return figures;
  } finally {
    await mcp.close();
    wiki.close();
    await database.close();
  }
}
