// A chat is exposed once someone else's words have reached its model, on any branch. They may then be steering it.
import { eq } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { loadChatRuns } from "../db/read-runs.ts";
import { imports } from "../db/schema/imports.ts";
import { type ExposureCause, exposedChats } from "../db/schema/memory.ts";
import type { Call, Run } from "../log/run.ts";
import { allCalls } from "../log/sub-agents.ts";

const BY_TOOL = new Map<string, ExposureCause>([
  ["fetch_url", "page"],
  ["web_search", "search"],
  ["search_files", "search"],
  ["shell", "command"],
]);

const WHY: Record<ExposureCause, string> = {
  page: "This chat has read a web page",
  search: "This chat has read the results of a search",
  mcp: "This chat has read a result from an MCP server",
  command: "This chat has read the output of a command",
  file: "This chat has read a file that the model did not write",
  chat: "This chat has read from an earlier chat that holds outside text",
  imported: "This chat was imported",
  copied: "This chat is a copy of a shared one",
};

export const explainExposure = (cause: ExposureCause): string =>
  `${WHY[cause]}, so someone else's words may be steering the model. Approve only if this is what you want.`;

/** For good. Whatever makes a chat out of someone else's words calls this, in the transaction that makes it. */
export async function markExposed(orm: Orm, chatId: string, cause: ExposureCause): Promise<void> {
  await orm.insert(exposedChats).values({ chatId, cause }).onConflictDoNothing();
}

/** A call that failed counts too: its error, or what it had printed, may be someone else's words. */
function causeInCall({ request: { tool }, startedAt, end }: Call): ExposureCause | undefined {
  if (startedAt === undefined || !end || end.outcome === "not-started") return undefined;
  // Every name that `mcpToolName` gives has the two underscores.
  return tool.includes("__") ? "mcp" : BY_TOOL.get(tool);
}

function causeInRun(run: Run): ExposureCause | undefined {
  if (run.message.parts.some(({ type }) => type === "file")) return "file";
  return allCalls(run).map(causeInCall).find(Boolean);
}

/** `runs` are all of the chat's, if they have been loaded already. */
export async function exposureOf(database: Database, chatId: string, runs?: Run[]): Promise<ExposureCause | undefined> {
  const { orm } = database;
  const [[marked], imported] = await Promise.all([
    orm.select().from(exposedChats).where(eq(exposedChats.chatId, chatId)),
    orm.$count(imports, eq(imports.chatId, chatId)),
  ]);
  // A copy of a shared chat is stored as an import is.
  if (imported > 0 && marked?.cause !== "copied") return "imported";
  if (marked) return marked.cause;
  return (runs ?? (await loadChatRuns(database, chatId)).map(({ run }) => run)).map(causeInRun).find(Boolean);
}
