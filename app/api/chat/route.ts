import { ChatBody } from "@/lib/protocol/requests.ts";
import { submit } from "@/lib/server/chat-request.ts";
import { route } from "@/lib/server/route.ts";
import { STREAM_REPLY, streamResponse } from "@/lib/server/run-response.ts";

export const POST = route(
  { summary: "Start or continue a run, and stream it", body: ChatBody, replies: { 200: STREAM_REPLY } },
  async ({ request, services, user, body }) =>
    streamResponse(await submit(services.agent, user.id, body, request.signal), request),
);
