import { z } from "zod";

export const Engine = z.enum(["searxng", "brave", "tavily"]);
export type Engine = z.infer<typeof Engine>;

/** A key is never in it. */
export const SearchOverview = z.object({
  engine: Engine.optional().describe("Absent while none is set."),
  url: z.string().optional().describe("Of a SearXNG."),
  isFromEnvironment: z.boolean(),
});
export type SearchOverview = z.infer<typeof SearchOverview>;

export const SearchChoice = z.discriminatedUnion("engine", [
  z.object({ engine: z.literal("searxng"), url: z.string().trim().min(1).max(2000) }),
  z.object({
    engine: z.enum(["brave", "tavily"]),
    apiKey: z
      .string()
      .trim()
      .regex(/^[!-~]{1,500}$/, "A key has only plain letters, digits and signs, without spaces."),
  }),
]);
export type SearchChoice = z.infer<typeof SearchChoice>;
