import { ChatPath } from "@/lib/protocol/paths.ts";
import { TranscriptReply } from "@/lib/protocol/replies.ts";
import { BranchBody, TranscriptQuery } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Select the branch through a run",
    params: ChatPath,
    query: TranscriptQuery,
    body: BranchBody,
    replies: { 200: { description: "The branch that is now selected.", schema: TranscriptReply } },
  },
  async ({ services, user, params, query, body }) => {
    const chat = services.agent.chat(params.id, user.id);
    await chat.select(body.runId);
    return Response.json(await chat.transcript(query));
  },
);
