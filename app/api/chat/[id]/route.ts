import { ChatPath } from "@/lib/protocol/paths.ts";
import { TranscriptReply } from "@/lib/protocol/replies.ts";
import { TranscriptQuery } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Read a chat",
    params: ChatPath,
    query: TranscriptQuery,
    replies: { 200: { description: "The selected branch, a running answer included.", schema: TranscriptReply } },
  },
  async ({ services, user, params, query }) =>
    Response.json(await services.agent.chat(params.id, user.id).transcript(query)),
);
