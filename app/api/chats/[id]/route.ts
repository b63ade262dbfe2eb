import { ChatChanges } from "@/lib/protocol/chat-requests.ts";
import { ChatPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

const replies = { 204: { description: "Done." } };

export const PATCH = route(
  {
    summary: "Rename or pin a chat, or set its options. An unknown id makes the chat",
    params: ChatPath,
    body: ChatChanges,
    replies,
  },
  async ({ services, user, params, body }) => {
    await services.chats.change(user.id, params.id, body);
    if (body.onDisconnect !== undefined) await services.agent.rereadOnDisconnect(user.id);
    return new Response(null, { status: 204 });
  },
);

export const DELETE = route(
  { summary: "Stop a chat's run, and delete the chat with its files", params: ChatPath, replies },
  async ({ services, user, params }) => {
    await services.chats.delete(user.id, params.id, () => services.agent.chat(params.id, user.id).stop());
    return new Response(null, { status: 204 });
  },
);
