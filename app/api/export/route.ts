import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Export all chats as JSON, with their branches, options and files",
    replies: { 200: { description: "A download, which POST /api/import reads.", mediaType: "application/json" } },
  },
  ({ services, user }) => services.chats.exportAll(user.id),
);
