// What the suite starts for each scenario: a person who connects the server when asked to, and calls each tool.
import { openTestDatabase } from "../../tests/support/database.ts";
import { openMcpFor } from "../../tests/support/mcp-person.ts";

/** Saywhen never signs in again by itself. This is how often the person is willing to. */
const MOST_SIGN_INS = 3;

const { client_id: clientId, client_secret: clientSecret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;

/** What an administrator would write for this server. */
function oauth(): object | undefined {
  if (clientId) return { clientId, clientSecret };
  if (scenario === "auth/basic-cimd")
    return { clientMetadataUrl: "https://conformance-test.local/client-metadata.json" };
  // It publishes no metadata at all, so its 401 looks like that of a server which wants a key.
  if (scenario === "auth/2025-03-26-oauth-endpoint-fallback") return {};
}

const database = await openTestDatabase("embedded");
const mcp = await openMcpFor(database, { tested: { url: process.argv.at(-1), oauth: oauth() } });
const person = mcp.person("someone");

async function useEveryTool(): Promise<void> {
  for (const tool of await person.tools()) {
    await person.call(tool, tool.name.endsWith("add_numbers") ? { a: 2, b: 3 } : {});
  }
}

try {
  for (let signIns = 0; ; signIns++) {
    const failure = await useEveryTool().catch((error: Error) => error);
    const [connection] = await person.connections();
    if (!connection || connection.state === "connected") {
      if (failure) throw failure;
      break;
    }
    if (signIns === MOST_SIGN_INS) throw new Error(`The server is still ${connection.state}.`);
    await person.connect("tested");
  }
} finally {
  await mcp.close();
  await database.close();
}
