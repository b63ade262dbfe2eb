import { z } from "zod";
import { route } from "@/lib/server/route.ts";

const params = z.object({ name: z.string() });

export const PATCH = route(
  { summary: "Switch an MCP server on or off", access: "admin", params, body: z.object({ enabled: z.boolean() }) },
  async ({ services, params, body }) => {
    await services.mcp.setEnabled(params.name, body.enabled);
    return Response.json(await services.mcp.overview());
  },
);

export const DELETE = route(
  { summary: "Remove an MCP server that was added in the settings", access: "admin", params },
  async ({ services, params }) => {
    await services.mcp.remove(params.name);
    return Response.json(await services.mcp.overview());
  },
);
