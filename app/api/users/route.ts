import { PersonBody } from "@/lib/protocol/accounts.ts";
import { PeopleReply, PersonReply } from "@/lib/protocol/settings-replies.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Everyone who has an account",
    access: "admin",
    replies: { 200: { description: "Oldest first.", schema: PeopleReply } },
  },
  async ({ services }) => Response.json({ people: await services.accounts.people.list() }),
);

export const POST = route(
  {
    summary: "Add a person",
    access: "admin",
    body: PersonBody,
    replies: { 200: { description: "The person.", schema: PersonReply } },
  },
  async ({ services, body }) => Response.json(await services.accounts.people.add(body)),
);
