import { McpPath } from "@/lib/protocol/paths.ts";
import { McpReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Start an MCP server now, or again. A slow one is still starting when this replies",
    access: "admin",
    params: McpPath,
    replies: { 200: { description: "All servers.", schema: McpReply } },
  },
  async ({ request, services, params }) => {
    await services.mcp.start(params.name, request.signal);
    return Response.json(await services.mcp.overview());
  },
);
