import { z } from "zod";
import { type Route, route } from "../../http/route.ts";
import type { McpControl } from "../../protocol/mcp.ts";
import { McpPath } from "../../protocol/paths.ts";
import { McpReply } from "../../protocol/settings-replies.ts";

const Json = z.string().max(100_000);
const Draft = z.object({ json: Json, version: z.string() });

const replies = { 200: { description: "All servers.", schema: McpReply } };

export const mcpRoutes = (mcp: McpControl): Route[] => [
  route(
    "GET /api/mcp",
    { summary: "List the MCP servers, with their state and tools", access: "admin", replies },
    async ({ user }) => Response.json(await mcp.overview(user.id)),
  ),
  route(
    "POST /api/mcp",
    {
      summary: "Add MCP servers from their JSON",
      access: "admin",
      body: z.object({ json: Json }),
      replies,
    },
    async ({ user, body }) => {
      await mcp.add(body.json);
      return Response.json(await mcp.overview(user.id));
    },
  ),
  route(
    "GET /api/mcp/{name}",
    {
      summary: "Get an MCP server's JSON for editing, with marks in place of its secrets",
      access: "admin",
      params: McpPath,
      replies: { 200: { description: "What PUT takes.", schema: Draft } },
    },
    async ({ params }) => Response.json(await mcp.draft(params.name)),
  ),
  route(
    "PUT /api/mcp/{name}",
    { summary: "Save an MCP server's edited JSON", access: "admin", params: McpPath, body: Draft, replies },
    async ({ user, params, body }) => {
      await mcp.edit(params.name, body);
      return Response.json(await mcp.overview(user.id));
    },
  ),
  route(
    "PATCH /api/mcp/{name}",
    {
      summary: "Switch an MCP server, or some of its tools, on or off",
      access: "admin",
      params: McpPath,
      body: z
        .object({ enabled: z.boolean().optional(), tools: z.record(z.string(), z.boolean()).optional() })
        .refine(({ enabled, tools }) => enabled !== undefined || tools, "Say what to switch: enabled, or tools."),
      replies,
    },
    async ({ user, params, body }) => {
      if (body.tools) await mcp.setToolsEnabled(params.name, body.tools);
      if (body.enabled !== undefined) await mcp.setEnabled(params.name, body.enabled);
      return Response.json(await mcp.overview(user.id));
    },
  ),
  route(
    "DELETE /api/mcp/{name}",
    { summary: "Remove an MCP server that was added in the settings", access: "admin", params: McpPath, replies },
    async ({ user, params }) => {
      await mcp.remove(params.name);
      return Response.json(await mcp.overview(user.id));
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
    async ({ user, request, params }) => {
      await mcp.start(params.name, request.signal, user.id);
      return Response.json(await mcp.overview(user.id));
    },
  ),
];
