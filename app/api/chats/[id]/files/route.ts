import { FilesReply } from "@/lib/protocol/chat-replies.ts";
import { ChatPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "List a chat's files: attachments, and what the agent wrote",
    params: ChatPath,
    replies: { 200: { description: "The current version of each.", schema: FilesReply } },
  },
  async ({ services, user, params }) => Response.json({ files: await services.chats.listFiles(user.id, params.id) }),
);
