import { IdParams, ProviderChange } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const PATCH = route(
  { summary: "Change a provider", access: "admin", params: IdParams, body: ProviderChange },
  async ({ services, params, body }) => Response.json(await services.accounts.providers.change(params.id, body)),
);

export const DELETE = route(
  { summary: "Remove a provider", access: "admin", params: IdParams, replies: { 204: { description: "Removed." } } },
  async ({ services, params }) => {
    await services.accounts.providers.remove(params.id);
    return new Response(null, { status: 204 });
  },
);
