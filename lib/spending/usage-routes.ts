import type { CoreServices } from "../capability.ts";
import { type Route, route } from "../http/route.ts";
import { Refusal } from "../protocol/errors.ts";
import { IdPath } from "../protocol/paths.ts";
import { ChatCost, OwnBudget, UsageQuery, UsageReport } from "../protocol/spending.ts";
import { asCsv, chatCost, usageReport } from "./reports.ts";

export const usageRoutes = ({ database, meter }: CoreServices): Route[] => [
  route(
    "GET /api/usage",
    {
      summary: "Tokens and cost, by day and model",
      query: UsageQuery,
      replies: { 200: { description: "Oldest first. With `format=csv`, only the rows.", schema: UsageReport } },
    },
    async ({ user, query }) => {
      const everyone = query.everyone === "1";
      if (everyone && !user.admin) throw new Refusal("forbidden", "Only an administrator can see everyone's usage.");
      await meter.flush();
      const report = await usageReport(database, query, everyone ? undefined : user.id);
      if (query.format !== "csv") return Response.json(report);
      const headers = {
        "content-type": "text/csv; charset=utf-8",
        "content-disposition": `attachment; filename="usage-${report.from}-to-${report.to}.csv"`,
      };
      return new Response(asCsv(report, everyone), { headers });
    },
  ),
  route(
    "GET /api/budget",
    {
      summary: "Your budget and models, and what you have spent this month",
      replies: { 200: { description: "`null` is no limit.", schema: OwnBudget } },
    },
    async ({ user }) => Response.json(await meter.budgetOf(user.id)),
  ),
  route(
    "GET /api/chats/{id}/cost",
    {
      summary: "What a chat has cost",
      params: IdPath,
      replies: { 200: { description: "Of the requests that this server sent for it.", schema: ChatCost } },
    },
    async ({ user, params }) => {
      await meter.flush();
      return Response.json(await chatCost(database, params.id, user.id));
    },
  ),
];
