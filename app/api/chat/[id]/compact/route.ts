import { CompactReply } from "@/lib/protocol/chat-replies.ts";
import { ChatPath } from "@/lib/protocol/paths.ts";
import { CompactBody } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Summarise older turns; stopped or dropped, it commits nothing",
    params: ChatPath,
    body: CompactBody,
    replies: { 200: { description: "Older turns are summarised.", schema: CompactReply } },
  },
  async ({ request: { signal }, services, user, params, body }) => {
    const chat = services.agent.chat(params.id, user.id);
    return Response.json(await chat.compact({ ...body, signal, abortMeans: "disconnected", onDisconnect: "stop" }));
  },
);
