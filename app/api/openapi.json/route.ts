import { describeRoutes, type RouteFiles } from "@/lib/server/openapi.ts";
import { route } from "@/lib/server/route.ts";
import { version } from "@/package.json";

const files = import.meta.glob("/app/api/**/route.ts") as RouteFiles;

export const GET = route(
  {
    summary: "This document",
    access: "public",
    replies: { 200: { description: "OpenAPI 3.1.", mediaType: "application/json" } },
  },
  async () => Response.json(await describeRoutes(files, version)),
);
