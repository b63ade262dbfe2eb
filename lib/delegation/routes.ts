import { z } from "zod";
import type { Agent } from "../agent/agent.ts";
import { type Route, route } from "../http/route.ts";
import { Id } from "../protocol/ids.ts";
import { ActiveRuns, Waiting } from "../protocol/waiting.ts";

export type OnWatching = (userId: string, chatId: string) => Promise<void>;

const ActiveQuery = z.object({
  watching: Id.optional().describe("The chat that the person is looking at. What it has just done is not pushed."),
});

export const delegationRoutes = (agent: Agent, onWatching?: OnWatching): Route[] => [
  route(
    "GET /api/waiting",
    {
      summary: "List every approval and question that waits for this person, at any depth",
      mounted: true,
      replies: { 200: { description: "What waits, and how many runs are at work.", schema: Waiting } },
    },
    async ({ user }) => Response.json(await agent.waiting(user.id)),
  ),
  route(
    "GET /api/active",
    {
      summary: "List this person's runs that have not ended, cheaply enough to poll",
      mounted: true,
      query: ActiveQuery,
      replies: { 200: { description: "Each with the number of hooks that wait in it.", schema: ActiveRuns } },
    },
    async ({ user, query: { watching } }) => {
      const [active] = await Promise.all([agent.activeRuns(user.id), watching && onWatching?.(user.id, watching)]);
      return Response.json(active);
    },
  ),
  route(
    "POST /api/stop",
    {
      summary: "Stop all of this person's runs, on every replica",
      mounted: true,
      unmetered: true,
      replies: {
        200: { description: "They have ended, blocked ones too.", schema: z.object({ stopped: z.number() }) },
      },
    },
    async ({ user }) => Response.json({ stopped: await agent.stopAll(user.id) }),
    ({ credential }) => agent.stopOwn(credential),
  ),
];
