import { SearchReply } from "@/lib/protocol/chat-replies.ts";
import { SearchQuery } from "@/lib/protocol/chat-requests.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Search titles, and the messages of all branches",
    query: SearchQuery,
    replies: { 200: { description: "One page, newest first.", schema: SearchReply } },
  },
  async ({ services, user, query }) => Response.json(await services.chats.search(user.id, query.q, query.cursor)),
);
