import { SteerReply } from "@/lib/protocol/chat-replies.ts";
import { ChatPath } from "@/lib/protocol/paths.ts";
import { SteerBody } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Add a message to the running run",
    params: ChatPath,
    body: SteerBody,
    replies: { 202: { description: "The text is stored, and reaches the run's next step.", schema: SteerReply } },
  },
  async ({ services, user, params, body }) =>
    Response.json(await services.agent.chat(params.id, user.id).steer(body.text, body.runId), { status: 202 }),
);
