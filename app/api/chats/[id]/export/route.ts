import { ExportQuery } from "@/lib/protocol/chat-requests.ts";
import { ChatPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Export a chat: its selected branch as Markdown, or all of it as JSON",
    params: ChatPath,
    query: ExportQuery,
    replies: { 200: { description: "A download: text/markdown or application/json.", mediaType: "*/*" } },
  },
  ({ services, user, params, query }) => services.chats.exportChat(user.id, params.id, query.format),
);
