import { eq } from "drizzle-orm";
import type { CoreServices } from "../capability.ts";
import { ownChat } from "../chats/change-chat.ts";
import { shares } from "../db/schema/shares.ts";
import { publicOrigin } from "../http/origin.ts";
import { noContent, type Route, route } from "../http/route.ts";
import { Refusal } from "../protocol/errors.ts";
import { ChatPath, IdPath } from "../protocol/paths.ts";
import { ShareBody, SharedChat, ShareLink, ShareLinks, SharingRules } from "../protocol/sharing.ts";
import { copyOf, type LinkRow, listLinks, RULES_KEY, revokeLinks, rulesIn, storeLink } from "./links.ts";
import { noSuchLink, viewOf } from "./read-link.ts";

export function ownerRoutes({ database, documents, settings }: CoreServices): Route[] {
  const { orm } = database;
  function linkOf({ id, chatId, title, public: isPublic, createdAt }: LinkRow, request: Request): ShareLink {
    const url = `${publicOrigin(request, settings)}/share/${id}`;
    return { id, url, chatId, title, public: isPublic, createdAt: createdAt.getTime() };
  }
  return [
    route(
      "GET /api/chats/{id}/share",
      {
        summary: "See what a link to this chat would show",
        params: ChatPath,
        replies: { 200: { description: "Nothing is stored.", schema: SharedChat } },
      },
      async ({ user, params }) =>
        Response.json(await viewOf(orm, await copyOf(database, user.id, params.id), (id) => id)),
    ),
    route(
      "POST /api/chats/{id}/share",
      {
        summary: "Make a link to a read-only copy of the selected branch",
        params: ChatPath,
        body: ShareBody,
        replies: {
          200: { description: "The link. If nothing has changed, it is the last one again.", schema: ShareLink },
        },
      },
      async ({ request, user, params, body }) => {
        const copy = await copyOf(database, user.id, params.id);
        if (body.public && !(await rulesIn(documents)).allowPublic)
          throw new Refusal("forbidden", "An administrator has switched off public links.");
        if (body.runId && body.runId !== copy.runs.at(-1)?.id)
          throw new Refusal("conflict", "The chat has changed since its preview. Look it over, and share it again.");
        const link = await storeLink(database, { userId: user.id, chatId: params.id, public: body.public }, copy);
        return Response.json(linkOf(link, request));
      },
    ),
    route(
      "DELETE /api/chats/{id}/share",
      { summary: "Revoke all links to a chat", params: ChatPath, replies: { 204: { description: "Revoked." } } },
      async ({ user, params }) => {
        await ownChat(orm, user.id, params.id);
        await revokeLinks(orm, user.id, eq(shares.chatId, params.id));
        return noContent();
      },
    ),
    route(
      "GET /api/shares",
      {
        summary: "List your links",
        replies: { 200: { description: "Those that are not revoked.", schema: ShareLinks } },
      },
      async ({ request, user }) => {
        const links = (await listLinks(orm, user.id)).map((link) => linkOf(link, request));
        return Response.json({ links, accounts: settings.auth.enabled, ...(await rulesIn(documents)) });
      },
    ),
    route(
      "DELETE /api/shares/{id}",
      { summary: "Revoke one link", params: IdPath, replies: { 204: { description: "Revoked." } } },
      async ({ user, params }) => {
        if ((await revokeLinks(orm, user.id, eq(shares.id, params.id))) === 0) throw noSuchLink();
        return noContent();
      },
    ),
    route(
      "PUT /api/sharing",
      {
        summary: "Allow or forbid public links",
        access: "admin",
        body: SharingRules,
        replies: { 204: { description: "It holds at once, also for the links that there are." } },
      },
      async ({ body }) => {
        await documents.set(RULES_KEY, body);
        return noContent();
      },
    ),
  ];
}
