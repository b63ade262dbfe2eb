import { z } from "zod";
import type { Database } from "../db/database.ts";
import { Refusal } from "../protocol/errors.ts";
import { type Route, route } from "./route.ts";

export const healthRoute = (database: Database): Route =>
  route(
    "GET /api/health",
    {
      summary: "Whether the database is in reach",
      access: "public",
      mounted: true,
      replies: { 200: { description: "It is.", schema: z.object({ status: z.literal("ok") }) } },
    },
    async () => {
      const [isReachable] = await Promise.all([database.isReachable(), database.requireRoom()]);
      if (!isReachable) throw new Refusal("unavailable", "The database is out of reach.");
      return Response.json({ status: "ok" });
    },
  );
