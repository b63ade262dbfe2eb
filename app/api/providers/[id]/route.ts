import { ProviderChange } from "@/lib/protocol/accounts.ts";
import { IdPath } from "@/lib/protocol/paths.ts";
import { ProviderReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const PATCH = route(
  {
    summary: "Change a provider",
    access: "admin",
    params: IdPath,
    body: ProviderChange,
    replies: { 200: { description: "The provider.", schema: ProviderReply } },
  },
  async ({ services, params, body }) => Response.json(await services.accounts.providers.change(params.id, body)),
);

export const DELETE = route(
  { summary: "Remove a provider", access: "admin", params: IdPath, replies: { 204: { description: "Removed." } } },
  async ({ services, params }) => {
    await services.accounts.providers.remove(params.id);
    return new Response(null, { status: 204 });
  },
);
