import { z } from "zod";
import { route } from "@/lib/server/route.ts";

const replies = { 200: { description: "As Better Auth documents it.", mediaType: "application/json" } };

export const GET = route(
  { summary: "Better Auth: `get-session`", access: "public", replies },
  ({ request, services }) => services.accounts.handleAuth(request, undefined),
);

export const POST = route(
  {
    summary: "Better Auth: `sign-up/email`, `sign-in/email`, `sign-out`, `change-password`",
    access: "public",
    body: z.looseObject({}),
    replies,
  },
  ({ request, services, body }) => services.accounts.handleAuth(request, body),
);
