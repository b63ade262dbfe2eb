import { ApiKeyBody } from "@/lib/protocol/accounts.ts";
import { KeysReply, NewKeyReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Your API keys, without the keys themselves",
    replies: { 200: { description: "Oldest first.", schema: KeysReply } },
  },
  async ({ services, user }) => Response.json({ keys: await services.accounts.keys.list(user.id) }),
);

export const POST = route(
  {
    summary: "Make an API key, which only this reply shows",
    body: ApiKeyBody,
    replies: { 200: { description: "The new key.", schema: NewKeyReply } },
  },
  async ({ services, user, body }) => Response.json(await services.accounts.keys.create(user.id, body.name)),
);
