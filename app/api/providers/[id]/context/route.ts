import { ContextWindowBody } from "@/lib/protocol/accounts.ts";
import { IdPath } from "@/lib/protocol/paths.ts";
import { ProviderReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Set a model's context window",
    access: "admin",
    params: IdPath,
    body: ContextWindowBody,
    replies: { 200: { description: "The provider.", schema: ProviderReply } },
  },
  async ({ services, params, body }) =>
    Response.json(await services.accounts.providers.setContextWindow(params.id, body.model, body.tokens)),
);
