import { noContent, type Route, route } from "../http/route.ts";
import type { Meter } from "../models/meter.ts";
import type { Models, SendStep } from "../models/model.ts";
import { ContextWindowBody, ProviderBody, ProviderChange, ProviderTrial } from "../protocol/accounts.ts";
import { IdPath } from "../protocol/paths.ts";
import { CatalogReply, ProviderCheckReply, ProviderReply, ProvidersReply } from "../protocol/settings-replies.ts";
import type { Accounts } from "./open-accounts.ts";

export const providerRoutes = (accounts: Accounts, models: Models, meter: Meter): Route[] => [
  route(
    "GET /api/models",
    {
      summary: "The models of all providers",
      replies: { 200: { description: "Each provider's models, or its problem.", schema: CatalogReply } },
    },
    async ({ request, user }) => Response.json(await accounts.catalog(user.id, models, request.signal)),
  ),
  route(
    "GET /api/providers",
    {
      summary: "The connected providers, without keys",
      access: "admin",
      replies: { 200: { description: "The environment's comes first.", schema: ProvidersReply } },
    },
    async () => Response.json({ providers: await accounts.providers.list() }),
  ),
  route(
    "POST /api/providers",
    {
      summary: "Connect a provider",
      access: "admin",
      body: ProviderBody,
      replies: { 200: { description: "The provider.", schema: ProviderReply } },
    },
    async ({ body }) => Response.json(await accounts.providers.add(body)),
  ),
  route(
    "POST /api/providers/test",
    {
      summary: "Try an address and a key, and store nothing",
      access: "admin",
      body: ProviderTrial,
      replies: { 200: { description: "Its models, or what is wrong.", schema: ProviderCheckReply } },
    },
    async ({ request, user, body }) => {
      const send: SendStep = async (model, ...step) =>
        (await meter.begin({ userId: user.id, purpose: "test" }, model)).send(...step);
      return Response.json(await models.check(await accounts.providers.draft(body), request.signal, send));
    },
  ),
  route(
    "PATCH /api/providers/{id}",
    {
      summary: "Change a provider",
      access: "admin",
      params: IdPath,
      body: ProviderChange,
      replies: { 200: { description: "The provider.", schema: ProviderReply } },
    },
    async ({ params, body }) => Response.json(await accounts.providers.change(params.id, body)),
  ),
  route(
    "DELETE /api/providers/{id}",
    { summary: "Remove a provider", access: "admin", params: IdPath, replies: { 204: { description: "Removed." } } },
    async ({ params }) => {
      await accounts.providers.remove(params.id);
      return noContent();
    },
  ),
  route(
    "POST /api/providers/{id}/context",
    {
      summary: "Set a model's context window",
      access: "admin",
      params: IdPath,
      body: ContextWindowBody,
      replies: { 200: { description: "The provider.", schema: ProviderReply } },
    },
    async ({ params, body }) =>
      Response.json(await accounts.providers.setContextWindow(params.id, body.model, body.tokens)),
  ),
];
