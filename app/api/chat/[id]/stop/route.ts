import { ChatPath } from "@/lib/protocol/paths.ts";
import { ReceiptReply } from "@/lib/protocol/replies.ts";
import { StopBody } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Stop a run or a compaction",
    params: ChatPath,
    body: StopBody,
    // Someone who is over the rate limit must still be able to stop what they started.
    unmetered: true,
    replies: { 200: { description: "The receipt, once the run has settled.", schema: ReceiptReply } },
  },
  async ({ services, user, params, body }) =>
    Response.json(await services.agent.chat(params.id, user.id).stop(body.runId)),
);
