import { type Route, route } from "../http/route.ts";
import { FileReply } from "../protocol/chat-replies.ts";
import { DownloadQuery, UploadQuery } from "../protocol/chat-requests.ts";
import type { FileForm, FileRef } from "../protocol/files.ts";
import { IdPath } from "../protocol/paths.ts";

type Files = {
  upload(userId: string, name: string | undefined, bytes: Uint8Array, signal: AbortSignal): Promise<FileRef>;
  serveFile(userId: string, id: string, form: FileForm): Promise<Response>;
};

export const fileRoutes = (files: Files): Route[] => [
  route(
    "POST /api/files",
    {
      summary: "Upload a file, to attach to a message",
      mounted: true,
      query: UploadQuery,
      rawBody: "request",
      replies: { 200: { description: "The stored file.", schema: FileReply } },
    },
    async ({ request, user, query, body }) => {
      const bytes = new Uint8Array(await new Response(body).arrayBuffer());
      return Response.json(await files.upload(user.id, query.name, bytes, request.signal));
    },
  ),
  route(
    "GET /api/files/{id}",
    {
      summary: "Open or download a file",
      mounted: true,
      params: IdPath,
      query: DownloadQuery,
      replies: { 200: { description: "The file. Unless it is downloaded, text is sent as UTF-8.", mediaType: "*/*" } },
    },
    ({ user, params, query }) => files.serveFile(user.id, params.id, query),
  ),
];
