import { route } from "@/lib/server/route.ts";

export const GET = route(
  { summary: "Export all chats as JSON, with their branches, options and files" },
  ({ services, user }) => services.chats.exportAll(user.id),
);
