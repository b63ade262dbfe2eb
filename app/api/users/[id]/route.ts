import { PersonChange } from "@/lib/protocol/accounts.ts";
import { IdPath } from "@/lib/protocol/paths.ts";
import { PersonReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const PATCH = route(
  {
    summary: "Reset a person's password, or change their role",
    access: "admin",
    params: IdPath,
    body: PersonChange,
    replies: { 200: { description: "The person.", schema: PersonReply } },
  },
  async ({ services, params, body }) => Response.json(await services.accounts.people.change(params.id, body)),
);

export const DELETE = route(
  {
    summary: "Remove a person, with their chats and files",
    access: "admin",
    params: IdPath,
    replies: { 204: { description: "Removed." } },
  },
  async ({ services: { accounts, agent }, params: { id } }) => {
    await accounts.people.remove(id, (chatId) => agent.chat(chatId, id).stop());
    return new Response(null, { status: 204 });
  },
);
