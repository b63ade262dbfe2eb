import { z } from "zod";
import { route } from "@/lib/server/route.ts";

export const GET = route({ summary: "Better Auth: `get-session`", access: "public" }, ({ request, services }) =>
  services.accounts.handleAuth(request, undefined),
);

export const POST = route(
  {
    summary: "Better Auth: `sign-up/email`, `sign-in/email`, `sign-out`, `change-password`",
    access: "public",
    body: z.looseObject({}),
  },
  ({ request, services, body }) => services.accounts.handleAuth(request, body),
);
