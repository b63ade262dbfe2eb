import { ImportLine } from "@/lib/protocol/chat-replies.ts";
import { route } from "@/lib/server/route.ts";

export const POST = route(
  {
    summary: "Import an export of Saywhen, ChatGPT or Claude, as JSON or zip",
    rawBody: "import",
    replies: {
      200: {
        description: "Lines of progress, and last the report.",
        mediaType: "application/x-ndjson",
        schema: ImportLine,
      },
    },
  },
  ({ request, services, user, body }) => services.chats.import(user.id, body, request.signal),
);
