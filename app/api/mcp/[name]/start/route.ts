import { z } from "zod";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Start an MCP server now, or again. A slow one is still starting when this replies",
    access: "admin",
    params: z.object({ name: z.string() }),
  },
  async ({ request, services, params }) => {
    await services.mcp.start(params.name, request.signal);
    return Response.json(await services.mcp.overview());
  },
);
