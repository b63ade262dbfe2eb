import { z } from "zod";
import { Refusal } from "@/lib/protocol/errors.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Whether the database is in reach",
    access: "public",
    replies: { 200: { description: "It is.", schema: z.object({ status: z.literal("ok") }) } },
  },
  async ({ services }) => {
    if (!(await services.database.isReachable())) throw new Refusal("unavailable", "The database is out of reach.");
    return Response.json({ status: "ok" });
  },
);
