import { ProviderBody } from "@/lib/protocol/accounts.ts";
import { ProviderReply, ProvidersReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "The connected providers, without keys",
    access: "admin",
    replies: { 200: { description: "The environment's comes first.", schema: ProvidersReply } },
  },
  async ({ services }) => Response.json({ providers: await services.accounts.providers.list() }),
);

export const POST = route(
  {
    summary: "Connect a provider",
    access: "admin",
    body: ProviderBody,
    replies: { 200: { description: "The provider.", schema: ProviderReply } },
  },
  async ({ services, body }) => Response.json(await services.accounts.providers.add(body)),
);
