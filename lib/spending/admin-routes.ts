import { MEMBER_LIMITS, NO_LIMITS } from "../accounts/limits.ts";
import type { CoreServices } from "../capability.ts";
import { noContent, type Route, route } from "../http/route.ts";
import { Refusal } from "../protocol/errors.ts";
import { Limits, PriceKey, PriceList, SetPrice } from "../protocol/spending.ts";
import { priceList } from "./price-list.ts";
import { removePrice, setPrice } from "./prices.ts";

export function adminRoutes(services: CoreServices): Route[] {
  const { database, documents, accounts } = services;
  const memberLimits = async (): Promise<Limits> => ({ ...NO_LIMITS, ...(await documents.get(MEMBER_LIMITS)) });
  return [
    route(
      "GET /api/prices",
      {
        summary: "The prices that are set, and which applies to each model",
        access: "admin",
        replies: { 200: { description: "US dollars for a million tokens.", schema: PriceList } },
      },
      async ({ request }) => Response.json(await priceList(services, request.signal)),
    ),
    route(
      "PUT /api/prices",
      {
        summary: "Set a model's price, for the requests from now on",
        access: "admin",
        body: SetPrice,
        replies: { 200: { description: "The price.", schema: SetPrice } },
      },
      async ({ body }) => {
        const { provider } = body;
        if (provider && !(await accounts.providers.connected()).some(({ id }) => id === provider))
          throw new Refusal("not-found", `There is no provider "${provider}".`, { facts: { field: "provider" } });
        await setPrice(database, body);
        accounts.cache.drop();
        return Response.json(body);
      },
    ),
    route(
      "DELETE /api/prices",
      { summary: "Remove a price", access: "admin", query: PriceKey, replies: { 204: { description: "Removed." } } },
      async ({ query }) => {
        await removePrice(database, query);
        accounts.cache.drop();
        return noContent();
      },
    ),
    route(
      "GET /api/limits",
      {
        summary: "The budget and models of members who have none of their own",
        access: "admin",
        replies: { 200: { description: "`null` is no limit.", schema: Limits } },
      },
      async () => Response.json(await memberLimits()),
    ),
    route(
      "PATCH /api/limits",
      {
        summary: "Change the budget and models of members who have none of their own",
        access: "admin",
        body: Limits,
        replies: { 200: { description: "As they now are.", schema: Limits } },
      },
      async ({ body }) => {
        await documents.update<Limits>(MEMBER_LIMITS, {}, (limits) => ({ ...limits, ...body }));
        accounts.cache.drop();
        return Response.json(await memberLimits());
      },
    ),
  ];
}
