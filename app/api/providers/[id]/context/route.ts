import { ContextWindowBody, IdParams } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  { summary: "Set a model's context window", access: "admin", params: IdParams, body: ContextWindowBody },
  async ({ services, params, body }) =>
    Response.json(await services.accounts.providers.setContextWindow(params.id, body.model, body.tokens)),
);
