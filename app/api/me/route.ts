import { PreferencesBody } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "Who is signed in, and their preferences" }, async ({ services, user }) =>
  Response.json(await services.accounts.me(user)),
);

export const PATCH = route(
  { summary: "Change preferences for all chats", body: PreferencesBody },
  async ({ services: { accounts }, user, body }) => {
    await accounts.setPreferences(user.id, body);
    return Response.json(await accounts.me(user));
  },
);
