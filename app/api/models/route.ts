import { CatalogReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "The models of all providers",
    replies: { 200: { description: "Each provider's models, or its problem.", schema: CatalogReply } },
  },
  async ({ request, services, user }) =>
    Response.json(await services.accounts.catalog(user.id, services.models, request.signal)),
);
