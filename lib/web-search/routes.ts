import { z } from "zod";
import { type Route, route } from "../http/route.ts";
import { messageOf, Refusal } from "../protocol/errors.ts";
import { SearchChoice, SearchOverview } from "../protocol/web-search.ts";
import { urlOf } from "../settings/kinds.ts";
import type { ChosenEngine } from "./chosen-engine.ts";

const replies = { 200: { description: "The engine in use.", schema: SearchOverview } };
const TestReply = z.object({ ok: z.boolean(), message: z.string() });

function checked(choice: SearchChoice): SearchChoice {
  if (choice.engine !== "searxng") return choice;
  const url = urlOf(choice.url);
  if (url && /^https?:$/.test(url.protocol)) return { ...choice, url: url.href };
  throw new Refusal("malformed", "The address should look like http://localhost:8080.", { facts: { field: "url" } });
}

export const searchRoutes = (engine: ChosenEngine): Route[] => [
  route("GET /api/web-search", { summary: "Get the search engine in use", access: "admin", replies }, async () =>
    Response.json(await engine.overview()),
  ),
  route(
    "PUT /api/web-search",
    { summary: "Set the search engine", access: "admin", body: SearchChoice, replies },
    async ({ body }) => {
      await engine.save(checked(body));
      return Response.json(await engine.overview());
    },
  ),
  route("DELETE /api/web-search", { summary: "Remove the saved search engine", access: "admin", replies }, async () => {
    await engine.save(undefined);
    return Response.json(await engine.overview());
  }),
  route(
    "POST /api/web-search/test",
    {
      summary: "Try the search engine with one search",
      access: "admin",
      replies: { 200: { description: "How it went.", schema: TestReply } },
    },
    async ({ request: { signal } }) => {
      try {
        const { length } = await engine.search("weather", signal);
        return Response.json({
          ok: true,
          message: `It works. A search for “weather” found ${length} ${length === 1 ? "page" : "pages"}.`,
        });
      } catch (error) {
        return Response.json({ ok: false, message: messageOf(error) });
      }
    },
  ),
];
