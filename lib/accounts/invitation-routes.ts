import { publicOrigin } from "../http/origin.ts";
import { noContent, type Route, route } from "../http/route.ts";
import { InvitationBody } from "../protocol/accounts.ts";
import { IdPath } from "../protocol/paths.ts";
import { InvitationsReply, NewInvitationReply } from "../protocol/settings-replies.ts";
import type { Settings } from "../settings/settings.ts";
import type { Invitations } from "./invitations.ts";

export const invitationRoutes = (invitations: Invitations, settings: Settings): Route[] => [
  route(
    "GET /api/invitations",
    {
      summary: "The invitations that are neither used nor revoked, without their links",
      access: "admin",
      replies: { 200: { description: "Oldest first.", schema: InvitationsReply } },
    },
    async () => Response.json({ invitations: await invitations.list() }),
  ),
  route(
    "POST /api/invitations",
    {
      summary: "Make an invitation link, good once and for a week, which only this reply shows",
      access: "admin",
      body: InvitationBody,
      replies: { 200: { description: "The invitation.", schema: NewInvitationReply } },
    },
    async ({ request, body }) => {
      const { token, ...invitation } = await invitations.create(body.email);
      // In the query, which the log leaves out.
      return Response.json({ ...invitation, url: `${publicOrigin(request, settings)}/sign-in?invitation=${token}` });
    },
  ),
  route(
    "DELETE /api/invitations/{id}",
    { summary: "Revoke an invitation", access: "admin", params: IdPath, replies: { 204: { description: "Revoked." } } },
    async ({ params }) => {
      await invitations.revoke(params.id);
      return noContent();
    },
  ),
];
