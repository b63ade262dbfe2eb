import { ApiKeyBody } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "Your API keys, without the keys themselves" }, async ({ services, user }) =>
  Response.json({ keys: await services.accounts.keys.list(user.id) }),
);

export const POST = route(
  { summary: "Make an API key, which only this reply shows", body: ApiKeyBody },
  async ({ services, user, body }) => Response.json(await services.accounts.keys.create(user.id, body.name)),
);
