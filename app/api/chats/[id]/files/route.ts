import { IdParams } from "@/lib/protocol/chat-requests.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  { summary: "List a chat's files: attachments, and what the agent wrote", params: IdParams },
  async ({ services, user, params }) => Response.json({ files: await services.chats.listFiles(user.id, params.id) }),
);
