import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "The models of all providers" }, async ({ request, services, user }) =>
  Response.json(await services.accounts.catalog(user.id, services.models, request.signal)),
);
