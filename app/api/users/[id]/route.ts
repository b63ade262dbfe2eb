import { IdParams, PersonChange } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const PATCH = route(
  { summary: "Reset a person's password, or change their role", access: "admin", params: IdParams, body: PersonChange },
  async ({ services, params, body }) => Response.json(await services.accounts.people.change(params.id, body)),
);

export const DELETE = route(
  {
    summary: "Remove a person, with their chats and files",
    access: "admin",
    params: IdParams,
    replies: { 204: { description: "Removed." } },
  },
  async ({ services: { accounts, agent }, params: { id } }) => {
    await accounts.people.remove(id, (chatId) => agent.chat(chatId, id).stop());
    return new Response(null, { status: 204 });
  },
);
