import { noContent, type Route, route } from "../http/route.ts";
import { ChatPageReply, ImportLine, SearchReply } from "../protocol/chat-replies.ts";
import { ChatChanges, ExportQuery, ListQuery, SearchQuery } from "../protocol/chat-requests.ts";
import { ChatPath } from "../protocol/paths.ts";
import type { RunControl } from "../protocol/run-control.ts";
import type { Chats } from "./open-chats.ts";

export const chatRoutes = (chats: Chats, agent: RunControl): Route[] => [
  route(
    "GET /api/chats",
    {
      summary: "List chats: the pinned ones, then the most recent, 50 to a page",
      mounted: true,
      query: ListQuery,
      replies: { 200: { description: "One page.", schema: ChatPageReply } },
    },
    async ({ user, query }) => Response.json(await chats.list(user.id, query)),
  ),
  route(
    "PATCH /api/chats/{id}",
    {
      summary: "Rename, pin, archive or move a chat, or set its options. An unknown id makes the chat",
      mounted: true,
      params: ChatPath,
      body: ChatChanges,
      replies: { 204: { description: "Done." } },
    },
    async ({ user, params, body }) => {
      await chats.change(user.id, params.id, body);
      if (body.onDisconnect !== undefined) await agent.rereadOnDisconnect(user.id);
      return noContent();
    },
  ),
  route(
    "DELETE /api/chats/{id}",
    {
      summary: "Stop a chat's run, and delete the chat with its files",
      mounted: true,
      params: ChatPath,
      replies: { 204: { description: "Done." } },
    },
    async ({ user, params }) => {
      await chats.delete(user.id, params.id, () => agent.chat(params.id, user.id).stop());
      return noContent();
    },
  ),
  route(
    "GET /api/chats/{id}/export",
    {
      summary: "Export a chat: its selected branch as Markdown, or all of it as JSON",
      mounted: true,
      params: ChatPath,
      query: ExportQuery,
      replies: { 200: { description: "A download: text/markdown or application/json.", mediaType: "*/*" } },
    },
    ({ user, params, query }) => chats.exportChat(user.id, params.id, query.format),
  ),
  route(
    "GET /api/search",
    {
      summary: "Search titles, and the messages of all branches",
      mounted: true,
      query: SearchQuery,
      replies: { 200: { description: "One page, newest first.", schema: SearchReply } },
    },
    async ({ user, query }) => Response.json(await chats.search(user.id, query.q, query.cursor)),
  ),
  route(
    "GET /api/export",
    {
      summary: "Export all chats as JSON, with their branches, options and files, your preferences and your memories",
      mounted: true,
      replies: { 200: { description: "A download, which POST /api/import reads.", mediaType: "application/json" } },
    },
    ({ user }) => chats.exportAll(user.id),
  ),
  route(
    "POST /api/import",
    {
      summary: "Import an export of Saywhen, ChatGPT, Claude, Open WebUI or LibreChat, as JSON or zip",
      // Not in a host's app: a file would let a client set the instructions and models that are the host's to choose.
      rawBody: "import",
      replies: {
        200: {
          description: "Lines of progress, and last the report.",
          mediaType: "application/x-ndjson",
          schema: ImportLine,
        },
      },
    },
    ({ request, user, body }) => chats.import(user.id, body, request.signal),
  ),
];
