import { z } from "zod";
import { type Route, route } from "../../http/route.ts";
import type { McpControl } from "../../protocol/mcp.ts";
import { McpPath } from "../../protocol/paths.ts";
import { McpReply } from "../../protocol/settings-replies.ts";

const replies = { 200: { description: "All servers.", schema: McpReply } };

export const mcpRoutes = (mcp: McpControl): Route[] => [
  route(
    "GET /api/mcp",
    { summary: "List the MCP servers, with their state and tools", access: "admin", replies },
    async () => Response.json(await mcp.overview()),
  ),
  route(
    "POST /api/mcp",
    {
      summary: "Add MCP servers from their JSON",
      access: "admin",
      body: z.object({ json: z.string().max(100_000) }),
      replies,
    },
    async ({ body }) => {
      await mcp.add(body.json);
      return Response.json(await mcp.overview());
    },
  ),
  route(
    "PATCH /api/mcp/{name}",
    {
      summary: "Switch an MCP server on or off",
      access: "admin",
      params: McpPath,
      body: z.object({ enabled: z.boolean() }),
      replies,
    },
    async ({ params, body }) => {
      await mcp.setEnabled(params.name, body.enabled);
      return Response.json(await mcp.overview());
    },
  ),
  route(
    "DELETE /api/mcp/{name}",
    { summary: "Remove an MCP server that was added in the settings", access: "admin", params: McpPath, replies },
    async ({ params }) => {
      await mcp.remove(params.name);
      return Response.json(await mcp.overview());
    },
  ),
  route(
    "POST /api/mcp/{name}/start",
    {
      summary: "Start an MCP server now, or again. A slow one is still starting when this replies",
      access: "admin",
      params: McpPath,
      replies,
    },
    async ({ request, params }) => {
      await mcp.start(params.name, request.signal);
      return Response.json(await mcp.overview());
    },
  ),
];
