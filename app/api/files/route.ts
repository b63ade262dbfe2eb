import { FileReply } from "@/lib/protocol/chat-replies.ts";
import { UploadQuery } from "@/lib/protocol/chat-requests.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Upload an image, a PDF or a text file, to attach to a message",
    query: UploadQuery,
    rawBody: "request",
    replies: { 200: { description: "The stored file.", schema: FileReply } },
  },
  async ({ services, user, query, body }) => {
    const bytes = new Uint8Array(await new Response(body).arrayBuffer());
    return Response.json(await services.chats.upload(user.id, query.name, bytes));
  },
);
