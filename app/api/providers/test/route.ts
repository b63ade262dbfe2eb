import { ProviderTrial } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  { summary: "Try an address and a key, and store nothing", access: "admin", body: ProviderTrial },
  async ({ request, services: { accounts, models }, body }) =>
    Response.json(await models.check(await accounts.providers.draft(body), request.signal)),
);
