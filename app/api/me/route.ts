import { PreferencesBody } from "@/lib/protocol/accounts.ts";
import { MeReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

const replies = { 200: { description: "The user, as they now are.", schema: MeReply } };

export const GET = route({ summary: "Who is signed in, and their preferences", replies }, async ({ services, user }) =>
  Response.json(await services.accounts.me(user)),
);

export const PATCH = route(
  { summary: "Change preferences for all chats", body: PreferencesBody, replies },
  async ({ services: { accounts, agent }, user, body }) => {
    await accounts.setPreferences(user.id, body);
    if (body.onDisconnect !== undefined) await agent.rereadOnDisconnect(user.id);
    return Response.json(await accounts.me(user));
  },
);
