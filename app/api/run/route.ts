import { MessageReply } from "@/lib/protocol/replies.ts";
import { RunBody } from "@/lib/protocol/requests.ts";
import { route } from "@/lib/server/route.ts";
import { messageResponse } from "@/lib/server/run-response.ts";

const description = "The assistant message, once its run has ended or blocked. The header `x-chat-id` names the chat.";

export const POST = route(
  {
    summary: "Run one message to its end; a dropped request cancels it",
    body: RunBody,
    replies: { 200: { description, schema: MessageReply } },
  },
  async ({ request, services, user, body }) => {
    const { chatId = crypto.randomUUID(), text, onDisconnect = "stop", timeoutMs, ...prompt } = body;
    const run = await services.agent
      .chat(chatId, user.id)
      .prompt(
        { ...prompt, message: { parts: [{ type: "text", text }] } },
        { signal: request.signal, abortMeans: "disconnected", onDisconnect, timeoutMs },
      );
    return messageResponse(run, request, chatId);
  },
);
