import { z } from "zod";
import type { CoreServices } from "../capability.ts";
import { noSuchFile } from "../files/file-rows.ts";
import { serveFile } from "../files/serve-file.ts";
import { requestCounter } from "../http/rate-limit.ts";
import { type Route, route } from "../http/route.ts";
import { DownloadQuery } from "../protocol/chat-requests.ts";
import { CLIENT_ADDRESS_HEADER } from "../protocol/headers.ts";
import { Id } from "../protocol/ids.ts";
import { SharedChat } from "../protocol/sharing.ts";
import { readTable, TABLE_SPEC } from "../tables/routes.ts";
import { copyForReader, type OpenLink, openLink, storedCopy, viewOf } from "./read-link.ts";

/** Any text is looked up, so that an address that was cut short or has gained a mark gets words, too. */
const LinkPath = z.object({
  id: z
    .string()
    .regex(/^[^\0]*$/)
    .describe("The end of the link's address."),
});
const FilePath = LinkPath.extend({ fileId: Id });

function unlisted(response: Response): Response {
  response.headers.set("cache-control", "no-store");
  response.headers.set("x-robots-tag", "noindex, nofollow");
  response.headers.set("referrer-policy", "no-referrer");
  return response;
}

export function readerRoutes(services: CoreServices): Route[] {
  const { database, accounts, settings } = services;
  const { orm } = database;
  let countRequest: ReturnType<typeof requestCounter> | undefined;

  /** These routes are open to strangers, who are counted by their network address. */
  async function open({ headers }: Request, id: string): Promise<OpenLink> {
    const reader = await accounts.identify(headers);
    countRequest ??= requestCounter(settings.limits.requestsPerMinute);
    await countRequest(reader?.id ?? `from ${headers.get(CLIENT_ADDRESS_HEADER)}`);
    return openLink(services, id, reader !== undefined);
  }
  async function openForFile(request: Request, { id, fileId }: z.infer<typeof FilePath>): Promise<OpenLink> {
    const link = await open(request, id);
    if (!link.fileIds.includes(fileId)) throw noSuchFile();
    return link;
  }

  return [
    route(
      "GET /api/shares/{id}",
      {
        summary: "Read a shared chat. Unless its link is public, you have to be signed in",
        access: "public",
        params: LinkPath,
        replies: { 200: { description: "The chat as it was shared.", schema: SharedChat } },
      },
      async ({ request, params }) => {
        const link = await open(request, params.id);
        const view = await viewOf(orm, await storedCopy(orm, link), (id) => `/api/shares/${link.id}/files/${id}`);
        return unlisted(Response.json({ ...view, sharedAt: link.createdAt.getTime() }));
      },
    ),
    route(
      "GET /api/shares/{id}/files/{fileId}",
      {
        summary: "Open or download a file of a shared chat",
        access: "public",
        params: FilePath,
        query: DownloadQuery,
        replies: { 200: { description: "The file.", mediaType: "*/*" } },
      },
      async ({ request, params, query }) =>
        unlisted(await serveFile(orm, (await openForFile(request, params)).userId, params.fileId, query)),
    ),
    route(
      "GET /api/shares/{id}/files/{fileId}/table",
      { ...TABLE_SPEC, summary: "Read the first rows of a table in a shared chat", access: "public", params: FilePath },
      async ({ request, params, query }) => {
        const { userId } = await openForFile(request, params);
        // Readers wait in a line of their own, and so never hold up the owner's work.
        const reader = { userId: `readers of ${userId}`, signal: request.signal };
        return unlisted(await readTable(orm, userId, params.fileId, query, reader));
      },
    ),
    route(
      "POST /api/shares/{id}/copy",
      {
        summary: "Go on in a copy of a shared chat",
        params: LinkPath,
        replies: { 200: { description: "Your copy. You have one for each link.", schema: z.object({ chatId: Id }) } },
      },
      async ({ user, params }) =>
        Response.json({ chatId: await copyForReader(database, user.id, await openLink(services, params.id, true)) }),
    ),
  ];
}
