import { z } from "zod";
import { McpPath } from "@/lib/protocol/paths.ts";
import { McpReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

const replies = { 200: { description: "All servers.", schema: McpReply } };

export const PATCH = route(
  {
    summary: "Switch an MCP server on or off",
    access: "admin",
    params: McpPath,
    body: z.object({ enabled: z.boolean() }),
    replies,
  },
  async ({ services, params, body }) => {
    await services.mcp.setEnabled(params.name, body.enabled);
    return Response.json(await services.mcp.overview());
  },
);

export const DELETE = route(
  { summary: "Remove an MCP server that was added in the settings", access: "admin", params: McpPath, replies },
  async ({ services, params }) => {
    await services.mcp.remove(params.name);
    return Response.json(await services.mcp.overview());
  },
);
