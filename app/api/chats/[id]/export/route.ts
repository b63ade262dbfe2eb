import { ExportQuery, IdParams } from "@/lib/protocol/chat-requests.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Export a chat: its selected branch as Markdown, or all of it as JSON",
    params: IdParams,
    query: ExportQuery,
  },
  ({ services, user, params, query }) => services.chats.exportChat(user.id, params.id, query.format),
);
