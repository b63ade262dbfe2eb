import { RunDetailsReply } from "@/lib/protocol/chat-replies.ts";
import { RunPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Read a run's receipt and the timeline of its steps and calls",
    params: RunPath,
    replies: { 200: { description: "The run.", schema: RunDetailsReply } },
  },
  async ({ services, user, params }) =>
    Response.json(await services.agent.chat(params.id, user.id).details(params.runId)),
);
