import { PersonBody } from "@/lib/protocol/accounts.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "Everyone who has an account", access: "admin" }, async ({ services }) =>
  Response.json({ people: await services.accounts.people.list() }),
);

export const POST = route({ summary: "Add a person", access: "admin", body: PersonBody }, async ({ services, body }) =>
  Response.json(await services.accounts.people.add(body)),
);
