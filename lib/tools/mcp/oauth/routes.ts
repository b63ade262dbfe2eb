import { z } from "zod";
import { publicOrigin } from "../../../http/origin.ts";
import { noContent, type Route, route } from "../../../http/route.ts";
import { isRefusal, Refusal } from "../../../protocol/errors.ts";
import { CONNECTION_STATES, callbackPath, type McpConnections, TOOL_SETTINGS_PATH } from "../../../protocol/mcp.ts";
import { McpPath } from "../../../protocol/paths.ts";
import type { User } from "../../../protocol/providers.ts";
import type { Settings } from "../../../settings/settings.ts";
import { notConnectedPage } from "./not-connected-page.ts";

type Needs = {
  connections: McpConnections;
  settings: Pick<Settings, "publicUrl" | "listedHosts">;
  identify(headers: Headers): Promise<User | undefined>;
};

const optional = z.string().optional();
const IssuersReply = z.object({
  state: optional,
  code: optional,
  iss: optional,
  error: optional,
  error_description: optional,
});
const OwnPath = z
  .string()
  .max(2000)
  .regex(/^\/(?![/\\])[!-~]*$/, "Give a path of this site, such as /settings/tools.");
const Connections = z.object({ servers: z.array(z.object({ name: z.string(), state: z.enum(CONNECTION_STATES) })) });

export const connectionRoutes = ({ connections, settings, identify }: Needs): Route[] => [
  route(
    "GET /api/mcp-connections",
    {
      summary: "List the MCP servers that each person connects with an account of their own",
      replies: { 200: { description: "Their names, and how you stand with each.", schema: Connections } },
    },
    async ({ user, request }) => Response.json({ servers: await connections.list(user.id, request.signal) }),
  ),
  route(
    "POST /api/mcp/{name}/connect",
    {
      summary: "Begin to connect an MCP server by OAuth",
      params: McpPath,
      body: z.object({ returnTo: OwnPath.optional().describe("The page to show once it is connected.") }),
      replies: { 200: { description: "Where to sign in.", schema: z.object({ url: z.string() }) } },
    },
    async ({ user, request, params: { name }, body: { returnTo = TOOL_SETTINGS_PATH } }) => {
      const redirectUri = publicOrigin(request, settings) + callbackPath(name);
      const url = await connections.begin({ userId: user.id, name, redirectUri, returnTo }, request.signal);
      return Response.json({ url });
    },
  ),
  route(
    "DELETE /api/mcp/{name}/connect",
    { summary: "Delete your tokens for an MCP server", params: McpPath, replies: { 204: { description: "Deleted." } } },
    async ({ user, params }) => {
      await connections.disconnect(user.id, params.name);
      return noContent();
    },
  ),
  route(
    "GET /api/mcp/{name}/callback",
    {
      summary: "Finish connecting an MCP server. Its sign-in service sends the browser here",
      // It finds out for itself who is asking, so that someone who is signed out gets a page too.
      access: "public",
      params: McpPath,
      query: IssuersReply,
      replies: { 303: { description: "Connected. Any other status comes with a page that says why not." } },
    },
    async ({ request, params: { name }, query: reply }) => {
      try {
        const user = await identify(request.headers);
        if (!user) throw new Refusal("signed-out", "You are not signed in to Saywhen at this address.");
        const location = await connections.finish({ userId: user.id, name, reply }, request.signal);
        return new Response(null, { status: 303, headers: { location } });
      } catch (error) {
        if (isRefusal(error)) return notConnectedPage(error);
        throw error;
      }
    },
  ),
];
