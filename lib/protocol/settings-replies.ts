// The replies behind the settings pages, for the OpenAPI document. The compiler holds each to its type.
import { z } from "zod";
import type { ApiKey, Invitation, Me, ModelCatalog, Person, ProviderView } from "./accounts.ts";
import type { McpOverview } from "./mcp.ts";
import { PROVIDER_APIS, type ProviderCheck } from "./providers.ts";
import { Limits } from "./spending.ts";

const text = z.string();
const User = z.object({ id: text, name: text, admin: z.boolean() });
const ModelChoice = z.object({ provider: text.optional(), model: text.optional() });
const Models = z.array(z.object({ id: text, contextTokens: z.number().optional() }));

export const MeReply = z.object({
  user: User,
  accounts: z.boolean().describe("Whether accounts are on."),
  demo: z.boolean().describe("No provider is connected, so the demo model answers."),
  preferences: z.object({
    instructions: text.optional(),
    onDisconnect: z.enum(["stop", "continue"]),
    defaultModel: ModelChoice.optional(),
    maxCost: z.number().optional(),
    memory: z.boolean().optional(),
    hasMemories: z.boolean().optional(),
  }),
}) satisfies z.ZodType<Me>;

export const PersonReply = User.extend({
  email: text,
  first: z.boolean(),
  suspended: z.boolean(),
  ssoMayJoin: z.boolean(),
  ...Limits.shape,
}) satisfies z.ZodType<Person>;
export const PeopleReply = z.object({ people: z.array(PersonReply) });

const InvitationReply = z.object({
  id: text,
  email: text,
  expiresAt: z.iso.datetime(),
}) satisfies z.ZodType<Invitation>;
export const InvitationsReply = z.object({ invitations: z.array(InvitationReply) });
export const NewInvitationReply = InvitationReply.extend({ url: text });

const Key = z.object({
  id: text,
  name: text,
  ending: text.describe("The key's last four characters."),
  createdAt: z.iso.datetime(),
  usedAt: z.iso.datetime().optional(),
}) satisfies z.ZodType<ApiKey>;

export const KeysReply = z.object({ keys: z.array(Key) });
export const NewKeyReply = Key.extend({ key: text });

export const CatalogReply = z.object({
  default: ModelChoice.optional(),
  providers: z.array(
    z.object({ id: text, name: text, defaultModel: text.optional(), models: Models, problem: text.optional() }),
  ),
}) satisfies z.ZodType<ModelCatalog>;

export const ProviderReply = z.object({
  id: text,
  name: text,
  baseUrl: text,
  api: z.enum(PROVIDER_APIS).optional(),
  defaultModel: text.optional(),
  key: z.enum(["none", "stored", "unreadable"]),
  fixed: z.boolean().describe("It comes from the environment."),
  contextTokens: z.record(text, z.number()).describe("The windows that were set, by model."),
}) satisfies z.ZodType<ProviderView>;

export const ProvidersReply = z.object({ providers: z.array(ProviderReply) });

export const ProviderCheckReply = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), models: Models, model: text.optional(), warnings: z.array(text).optional() }),
  z.object({ ok: z.literal(false), problem: text, models: Models.optional() }),
]) satisfies z.ZodType<ProviderCheck>;

export const McpReply = z.object({
  servers: z.array(
    z.object({
      name: text,
      source: z.enum(["file", "settings"]),
      transport: z.enum(["stdio", "http"]),
      target: text.describe("The program or the address, without secrets."),
      state: z.enum(["off", "idle", "starting", "ready", "failed", "sign-in"]),
      tools: z.array(z.object({ name: text, description: text, autoApproved: z.boolean(), enabled: z.boolean() })),
      leftOut: z.array(text).optional().describe("Why some of its tools cannot be used."),
      lastError: text.optional(),
    }),
  ),
  problems: z.array(text).describe("Faults in the configuration file."),
}) satisfies z.ZodType<McpOverview>;
