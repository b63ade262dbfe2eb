// Saywhen's MCP client over a real database, used as a person would, for the conformance suite and the benchmark.
import { join } from "node:path";
import type { JSONObject } from "@ai-sdk/provider";
import { openSecret } from "../../lib/accounts/secret.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import { authorizationsIn } from "../../lib/db/mcp-authorizations.ts";
import { callbackPath } from "../../lib/protocol/mcp.ts";
import { openMcp } from "../../lib/tools/mcp/open-mcp.ts";
import type { Timing } from "../../lib/tools/mcp/start-up.ts";
import type { RunnableTool, ToolContext } from "../../lib/tools/tool.ts";
import type { openTestDatabase } from "./database.ts";

export async function openMcpFor(
  database: Awaited<ReturnType<typeof openTestDatabase>>,
  servers: object,
  timing: Partial<Timing> = {},
) {
  const documents = documentsIn(database);
  const mcp = openMcp({
    ...(await openSecret(undefined, documents)),
    settings: { mcpConfigFile: join(database.settings.dataDir, "mcp.json"), env: {} },
    documents,
    authorizations: authorizationsIn(database),
    revokeGrants: async () => {},
    timing: { waitMs: 60_000, ...timing },
  });
  await mcp.control.add(JSON.stringify({ mcpServers: servers }));
  const { connections } = mcp.control;

  function person(userId: string) {
    // A signal of its own each time, as every request and run has.
    const signal = () => new AbortController().signal;
    return {
      connections: () => connections.list(userId, signal()),
      tools: () => mcp.tools({ userId, signal: signal() }),
      /** For an issuer that sends the browser straight back. */
      async connect(name: string) {
        const redirectUri = `http://localhost:3000${callbackPath(name)}`;
        const url = await connections.begin({ userId, name, redirectUri, returnTo: "/" }, signal());
        const back = new URL((await fetch(url, { redirect: "manual" })).headers.get("location") ?? "");
        await connections.finish({ userId, name, reply: Object.fromEntries(back.searchParams) }, signal());
      },
      /** A form is sent as it is shown, with its defaults. */
      call(tool: RunnableTool, input: JSONObject = {}) {
        const context = { userId, chatId: userId, signal: signal(), ask: async () => ({}), progress() {} };
        return tool.execute(input, context as unknown as ToolContext);
      },
    };
  }
  return { person, close: mcp.close };
}
