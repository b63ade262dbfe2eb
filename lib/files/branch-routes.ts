// The files of a chat's selected branch.
import type { Agent } from "../agent/agent.ts";
import { type Route, route } from "../http/route.ts";
import { FileReply, FilesReply, UndoReply, VersionsReply } from "../protocol/chat-replies.ts";
import { FileNameQuery, SaveFileQuery } from "../protocol/chat-requests.ts";
import { ChatPath } from "../protocol/paths.ts";
import { UndoBody } from "../protocol/requests.ts";

export const branchFileRoutes = (agent: Agent): Route[] => [
  route(
    "GET /api/chats/{id}/files",
    {
      summary: "List the selected branch's files: attachments, and what was written",
      mounted: true,
      params: ChatPath,
      replies: { 200: { description: "The current version of each.", schema: FilesReply } },
    },
    async ({ user, params }) => Response.json(await agent.chat(params.id, user.id).files()),
  ),
  route(
    "GET /api/chats/{id}/files/versions",
    {
      summary: "List a file's versions on the selected branch",
      mounted: true,
      params: ChatPath,
      query: FileNameQuery,
      replies: { 200: { description: "Oldest first. None, if the name is unknown.", schema: VersionsReply } },
    },
    async ({ user, params, query }) =>
      Response.json({ versions: await agent.chat(params.id, user.id).fileVersions(query.name) }),
  ),
  route(
    "PUT /api/chats/{id}/files",
    {
      summary: "Save a person's own version of a file; the model is told with the next message",
      mounted: true,
      params: ChatPath,
      query: SaveFileQuery,
      rawBody: "request",
      replies: { 200: { description: "The file as it is now.", schema: FileReply } },
    },
    async ({ request, user, params, query, body }) => {
      const content = new Uint8Array(await new Response(body).arrayBuffer());
      return Response.json(await agent.chat(params.id, user.id).saveFile({ ...query, content }, request.signal));
    },
  ),
  route(
    "POST /api/chat/{id}/undo",
    {
      summary: "Put the files and memories that a run changed back as they were, or with `redo` bring its changes back",
      mounted: true,
      params: ChatPath,
      body: UndoBody,
      replies: { 200: { description: "It is so now, or was already.", schema: UndoReply } },
    },
    async ({ user, params, body }) => Response.json(await agent.chat(params.id, user.id).undo(body.runId, body.redo)),
  ),
];
