import { z } from "zod";
import { cleanText } from "../util/text.ts";
import { MaxCost } from "./chat-options.ts";
import { Id } from "./ids.ts";
import type { ModelChoice, OnDisconnect } from "./messages.ts";
import { type ListedModel, PROVIDER_APIS, type ProviderApi, type User } from "./providers.ts";
import { type Limits, LimitsChange } from "./spending.ts";

export type Preferences = {
  instructions?: string;
  onDisconnect: OnDisconnect;
  defaultModel?: ModelChoice;
  maxCost?: number;
  memory?: boolean;
  hasMemories?: boolean;
};
export type Me = { user: User; accounts: boolean; demo: boolean; preferences: Preferences };

export type ModelCatalog = {
  default?: ModelChoice;
  /** `defaultModel` answers a chat that names only that provider. */
  providers: { id: string; name: string; defaultModel?: string; models: ListedModel[]; problem?: string }[];
};

/** A provider as a browser may see it. */
export type ProviderView = {
  id: string;
  name: string;
  baseUrl: string;
  api?: ProviderApi;
  defaultModel?: string;
  /** `unreadable`: it was stored under another `AUTH_SECRET`. */
  key: "none" | "stored" | "unreadable";
  /** The environment's: only its context windows can be changed. */
  fixed: boolean;
  contextTokens: Record<string, number>;
};

/** The first account owns what was made while accounts were off, and stays an administrator. */
export type Person = User & Limits & { email: string; first: boolean; suspended: boolean; ssoMayJoin: boolean };
export type WaysIn = { password: boolean; sso: boolean };
export type Invitation = { id: string; email: string; expiresAt: string };
export type ApiKey = { id: string; name: string; ending: string; createdAt: string; usedAt?: string };
/** `first`: nobody has an account yet. */
export type SignUp = "first" | "open" | "closed";

const line = (longest: number): z.ZodString =>
  z
    .string()
    .overwrite((text) => cleanText(text).trim())
    .min(1, "expected filled in")
    .max(longest, `expected at most ${longest} characters`);

const Name = line(100);
const ModelName = line(500);
export const Password = z.string().min(8, "expected at least 8 characters").max(128, "expected at most 128 characters");

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email("expected an address such as ada@example.com"));

export const PreferencesBody = z
  .object({
    instructions: z.string().overwrite(cleanText).max(100_000, "expected at most 100,000 characters").nullish(),
    onDisconnect: z.enum(["stop", "continue"]).nullish(),
    defaultModel: z.object({ provider: Id.optional(), model: ModelName.optional() }).nullish(),
    maxCost: MaxCost.nullish(),
    memory: z.boolean().nullish().describe("False: memory is off in all of your chats."),
  })
  .describe("What is left out stays as it is. `null` clears.");
export type PreferencesBody = z.infer<typeof PreferencesBody>;

export const ProviderBody = z.object({
  name: Name,
  baseUrl: line(2000),
  apiKey: z
    .string()
    .trim()
    .max(8000)
    .regex(/^[ -~]*$/, "expected only plain letters, digits and punctuation; copy the key again")
    .nullish()
    .describe("Left out, the stored key is kept, but only for the same address. `null` removes it."),
  api: z.enum(PROVIDER_APIS).nullish(),
  defaultModel: ModelName.nullish(),
});
export type ProviderBody = z.infer<typeof ProviderBody>;

export const ProviderChange = ProviderBody.partial();
export type ProviderChange = z.infer<typeof ProviderChange>;

export const ProviderTrial = ProviderChange.extend({
  id: Id.optional().describe("A connected provider, which supplies what is left out."),
});
export type ProviderTrial = z.infer<typeof ProviderTrial>;

export const ContextWindowBody = z.object({
  model: ModelName,
  tokens: z
    .int("expected a whole number")
    .min(256, "expected at least 256")
    .max(1_000_000_000, "expected at most a billion")
    .nullable()
    .describe("`null` goes back to what the provider reports."),
});

export const PersonBody = z.object({ name: Name, email: Email, password: Password });
export type PersonBody = z.infer<typeof PersonBody>;

export const PersonChange = LimitsChange.extend({
  password: Password.optional(),
  admin: z.boolean().optional(),
  suspended: z
    .boolean()
    .optional()
    .describe("Their runs stop, their sessions and keys get 401, and nothing is deleted."),
  ssoMayJoin: z.boolean().optional().describe("The next person whom SSO verifies at this address gets the account."),
});
export type PersonChange = z.infer<typeof PersonChange>;

export const InvitationBody = z.object({ email: Email });

export const ApiKeyBody = z.object({ name: Name });
