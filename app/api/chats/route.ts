import { ChatPageReply } from "@/lib/protocol/chat-replies.ts";
import { ListQuery } from "@/lib/protocol/chat-requests.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "List chats: the pinned ones, then the most recent, 50 to a page",
    query: ListQuery,
    replies: { 200: { description: "One page.", schema: ChatPageReply } },
  },
  async ({ services, user, query }) => Response.json(await services.chats.list(user.id, query.cursor)),
);
