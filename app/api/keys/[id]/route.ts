import { IdPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

export const DELETE = route(
  { summary: "Revoke an API key", params: IdPath, replies: { 204: { description: "Revoked." } } },
  async ({ services, user, params }) => {
    await services.accounts.keys.revoke(user.id, params.id);
    return new Response(null, { status: 204 });
  },
);
