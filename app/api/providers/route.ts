import { ProviderBody } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "The connected providers, without keys", access: "admin" }, async ({ services }) =>
  Response.json({ providers: await services.accounts.providers.list() }),
);

export const POST = route(
  { summary: "Connect a provider", access: "admin", body: ProviderBody },
  async ({ services, body }) => Response.json(await services.accounts.providers.add(body)),
);
