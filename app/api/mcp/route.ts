import { z } from "zod";
import { McpReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

const replies = { 200: { description: "All servers.", schema: McpReply } };

export const GET = route(
  { summary: "List the MCP servers, with their state and tools", access: "admin", replies },
  async ({ services }) => Response.json(await services.mcp.overview()),
);

export const POST = route(
  {
    summary: "Add MCP servers from their JSON",
    access: "admin",
    body: z.object({ json: z.string().max(100_000) }),
    replies,
  },
  async ({ services, body }) => {
    await services.mcp.add(body.json);
    return Response.json(await services.mcp.overview());
  },
);
