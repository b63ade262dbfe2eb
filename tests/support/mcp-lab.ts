// The test's side of mcp-server.mjs.
//
// Every tool takes { label?, hold?, text?, times? }. It records "started", waits for `release(label)` if `hold` is
// set, records "effect", and returns `text` (default "finished <label>") `times` times. A call that is cancelled
// records "cancelled" and has no effect. The label defaults to the tool's name.
//
//   write        as above
//   read         marked readOnlyHint
//   publish      the only one that needs an approval
//   stubborn     has its effect and replies even after a cancellation
//   progress     first reports 1 of 2, "Halfway"
//   ask          records "asked", asks "Which colour?" for { colour }, and records "accept", "decline" or "cancel"
//   withdraw     asks, takes its question back, and returns
//   fail         returns `text` as an error
//   crash        ends the process
//   image        returns a PNG
//   environment  returns its environment variables
//   learn        adds a tool named `text`
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export type LabOptions = {
  /** Does not answer `initialize` before `release("start")`. */
  holdStart?: boolean;
  /** Does not answer `tools/list` before `release("list")`. */
  holdList?: boolean;
  /** Ignores SIGTERM and the end of its input. */
  linger?: boolean;
  /** Offers these names in place of its own. Unknown ones behave like `write`. */
  tools?: string[];
};
export type LabEvent = { event: string; label?: string; pid: number };
export type McpLab = ReturnType<typeof openMcpLab>;

const SERVER = fileURLToPath(new URL("./mcp-server.mjs", import.meta.url));
const AUTO_APPROVED = "write read stubborn progress ask withdraw fail crash image environment learn".split(" ");

/** The name under which the model is offered a tool of the server "lab". */
export const labTool = (name: string): string => `lab__${name}`;

export async function eventually<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(10)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited in vain until ${what}.`);
}

export function openMcpLab(options: LabOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "saywhen-lab-"));
  const recordFile = join(folder, "record");
  const configFile = join(folder, "mcp.json");
  const entry = {
    command: process.execPath,
    args: [SERVER],
    env: { MCP_LAB_RECORD: recordFile, MCP_LAB_OPTIONS: JSON.stringify(options) },
    autoApprove: AUTO_APPROVED,
  };
  writeFileSync(recordFile, "");
  writeFileSync(configFile, JSON.stringify({ mcpServers: { lab: entry } }));

  const events = (): LabEvent[] =>
    readFileSync(recordFile, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  return {
    /** Its entry for `mcpServers`. */
    entry,
    /** A configuration file with this server alone, as "lab": the value for SAYWHEN_MCP_CONFIG. */
    configFile,
    /** Everything so far, including each process's "booted", "greeted" and "listed". */
    events,
    /** What happened to calls, such as ["started a", "cancelled a"]. */
    calls: (): string[] => events().flatMap(({ event, label }) => (label === undefined ? [] : `${event} ${label}`)),
    /** Waits for an event. */
    saw: (event: string, label?: string): Promise<LabEvent> =>
      eventually(`the MCP server recorded "${event}" ${label ?? ""}`, () =>
        events().find((seen) => seen.event === event && (label === undefined || seen.label === label)),
      ),
    /** Lets calls with this label go on, now and later. */
    release: (label: string): void => writeFileSync(`${recordFile}.${encodeURIComponent(label)}`, ""),
    /** Call it after the app has closed. */
    close: (): void => rmSync(folder, { recursive: true, force: true }),
  };
}
