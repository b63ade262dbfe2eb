import { DownloadQuery } from "@/lib/protocol/chat-requests.ts";
import { IdPath } from "@/lib/protocol/paths.ts";
import { route } from "@/lib/server/route.ts";

export const GET = route(
  {
    summary: "Open or download a file",
    params: IdPath,
    query: DownloadQuery,
    replies: { 200: { description: "The file. Unless it is downloaded, text is sent as UTF-8.", mediaType: "*/*" } },
  },
  ({ services, user, params, query }) => services.chats.serveFile(user.id, params.id, query.download),
);
