import { z } from "zod";
import { noContent, type Route, route } from "../http/route.ts";
import { ApiKeyBody, PersonBody, PersonChange, PreferencesBody } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import { IdPath } from "../protocol/paths.ts";
import type { RunControl } from "../protocol/run-control.ts";
import { KeysReply, MeReply, NewKeyReply, PeopleReply, PersonReply } from "../protocol/settings-replies.ts";
import type { Accounts } from "./open-accounts.ts";

export const accountRoutes = (accounts: Accounts, agent: RunControl): Route[] => [
  route(
    "GET /api/auth/{...path}",
    {
      summary: "Better Auth: `get-session`, `callback/sso`",
      access: "public",
      replies: { 200: { description: "As Better Auth documents it.", mediaType: "application/json" } },
    },
    ({ request }) => accounts.handleAuth(request, undefined),
  ),
  route(
    "POST /api/auth/{...path}",
    {
      summary: "Better Auth: `sign-up/email`, `sign-in/email`, `sign-in/sso`, `sign-out`, `change-password`",
      access: "public",
      body: z.looseObject({}),
      replies: { 200: { description: "As Better Auth documents it.", mediaType: "application/json" } },
    },
    ({ request, body }) => accounts.handleAuth(request, body),
  ),
  route(
    "GET /api/me",
    {
      summary: "Who is signed in, and their preferences",
      replies: { 200: { description: "The user, as they now are.", schema: MeReply } },
    },
    async ({ user }) => Response.json(await accounts.me(user)),
  ),
  route(
    "PATCH /api/me",
    {
      summary: "Change preferences for all chats",
      body: PreferencesBody,
      replies: { 200: { description: "The user, as they now are.", schema: MeReply } },
    },
    async ({ user, body }) => {
      await accounts.setPreferences(user.id, body);
      if (body.onDisconnect !== undefined) await agent.rereadOnDisconnect(user.id);
      return Response.json(await accounts.me(user));
    },
  ),
  route(
    "GET /api/keys",
    {
      summary: "Your API keys, without the keys themselves",
      replies: { 200: { description: "Oldest first.", schema: KeysReply } },
    },
    async ({ user }) => Response.json({ keys: await accounts.keys.list(user.id) }),
  ),
  route(
    "POST /api/keys",
    {
      summary: "Make an API key, which only this reply shows",
      body: ApiKeyBody,
      replies: { 200: { description: "The new key.", schema: NewKeyReply } },
    },
    async ({ user, body }) => Response.json(await accounts.keys.create(user.id, body.name)),
  ),
  route(
    "DELETE /api/keys/{id}",
    { summary: "Revoke an API key", params: IdPath, replies: { 204: { description: "Revoked." } } },
    async ({ user, params }) => {
      await accounts.keys.revoke(user.id, params.id);
      return noContent();
    },
  ),
  route(
    "GET /api/users",
    {
      summary: "Everyone who has an account",
      access: "admin",
      replies: { 200: { description: "Oldest first.", schema: PeopleReply } },
    },
    async () => Response.json({ people: await accounts.people.list() }),
  ),
  route(
    "POST /api/users",
    {
      summary: "Add a person",
      access: "admin",
      body: PersonBody,
      replies: { 200: { description: "The person.", schema: PersonReply } },
    },
    async ({ body }) => Response.json(await accounts.people.add(body)),
  ),
  route(
    "PATCH /api/users/{id}",
    {
      summary: "Suspend a person, reset their password, or change their role, budget or models",
      access: "admin",
      params: IdPath,
      body: PersonChange,
      replies: { 200: { description: "The person.", schema: PersonReply } },
    },
    async ({ user, params: { id }, body }) => {
      if (body.suspended && id === user.id) throw new Refusal("conflict", "You cannot suspend yourself.");
      const person = await accounts.people.change(id, body);
      if (body.suspended) await agent.stopAll(id);
      return Response.json(person);
    },
  ),
  route(
    "DELETE /api/users/{id}",
    {
      summary: "Remove a person, with their chats and files",
      access: "admin",
      params: IdPath,
      replies: { 204: { description: "Removed." } },
    },
    async ({ params: { id } }) => {
      await accounts.people.remove(id, (chatId) => agent.chat(chatId, id).stop());
      return noContent();
    },
  ),
];
