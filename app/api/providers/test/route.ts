import { ProviderTrial } from "@/lib/protocol/accounts.ts";
import { ProviderCheckReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Try an address and a key, and store nothing",
    access: "admin",
    body: ProviderTrial,
    replies: { 200: { description: "Its models, or what is wrong.", schema: ProviderCheckReply } },
  },
  async ({ request, services: { accounts, models }, body }) =>
    Response.json(await models.check(await accounts.providers.draft(body), request.signal)),
);
