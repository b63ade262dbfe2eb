import type { Database } from "../db/database.ts";
import { documentsIn } from "../db/documents.ts";
import { resealAuthorizations } from "../db/mcp-authorizations.ts";
import type { Me, ModelCatalog, Preferences, PreferencesBody, WaysIn } from "../protocol/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import { LOCAL_USER, type Profile, type User } from "../protocol/providers.ts";
import { suspension } from "../protocol/sign-in-problems.ts";
import type { Limits } from "../protocol/spending.ts";
import type { Settings } from "../settings/settings.ts";
import { type ApiKeys, apiKeysIn, ownerOfKey } from "./api-keys.ts";
import { type Cache, openCache } from "./cache.ts";
import { catalogOf, type ModelLister } from "./catalog.ts";
import type { Context, Holder } from "./context.ts";
import { keyIn } from "./credentials.ts";
import { prepareFirstAccount } from "./first-account.ts";
import { type Invitations, invitationsIn } from "./invitations.ts";
import { firstAllowed, limitsThatApply, MEMBER_LIMITS, onlyAllowed } from "./limits.ts";
import { type People, peopleIn } from "./people.ts";
import { readPreferences, setPreferences } from "./preferences.ts";
import { type Providers, providersIn, resealKeys } from "./providers.ts";
import { openSecret, type Secret } from "./secret.ts";
import type { SignIn } from "./sign-in.ts";

export type Accounts = Pick<Secret, "seal" | "unseal"> & {
  /** Who sent a request, by its API key or its cookie. Someone who is suspended is nobody. */
  identify(headers: Headers): Promise<User | undefined>;
  /** The same, but someone who is suspended gets a `Refusal` that says so. */
  admit(headers: Headers): Promise<User | undefined>;
  /** The id of the request's session, if it came with a cookie and not with a key. */
  sessionOf(headers: Headers): Promise<string | undefined>;
  /** For the server's start. Resolves to a warning for the log, if any. */
  prepareFirstAccount(): Promise<string | undefined>;
  profile(userId: string): Promise<Profile>;
  me(user: User): Promise<Me>;
  setPreferences(userId: string, change: PreferencesBody): Promise<void>;
  /** The models that this person can pick, and the one that answers if they pick none. */
  catalog(userId: string, models: ModelLister, signal: AbortSignal): Promise<ModelCatalog>;
  handleAuth: SignIn["handle"];
  /** How one can sign in to this server. */
  ways: WaysIn;
  providers: Providers;
  people: People;
  invitations: Invitations;
  keys: ApiKeys;
  /** Whatever changes who may do what, or at which price, drops it. */
  cache: Cache;
};

const THE_ONLY_USER: Holder = { id: LOCAL_USER, name: "You", admin: true, suspended: false };

const userOf = (holder?: Holder): User | undefined =>
  holder && { id: holder.id, name: holder.name, admin: holder.admin };

export async function openAccounts({
  settings,
  database,
  onError = () => {},
}: {
  settings: Settings;
  database: Database;
  onError?: Context["onError"];
}): Promise<Accounts> {
  const documents = documentsIn(database);
  const secret = await openSecret(settings.auth.secret, documents);
  const cache = openCache(database);
  const context: Context = { settings, database, cache, secret, onError };
  if (settings.auth.secret) await Promise.all([resealKeys(context), resealAuthorizations(database, secret.reseal)]);
  const providers = providersIn(context);
  const people = peopleIn(context);
  const invitations = invitationsIn(context);

  let opened: Promise<SignIn> | undefined;
  function signIn(): Promise<SignIn> {
    opened ??= import("./sign-in.ts").then(({ openSignIn }) => openSignIn(context, people, invitations));
    return opened;
  }

  async function holderOf(headers: Headers): Promise<Holder | undefined> {
    if (!settings.auth.enabled) return THE_ONLY_USER;
    const key = keyIn(headers);
    if (key) return cache.get(`key ${key}`, () => ownerOfKey(context, key));
    const cookie = headers.get("cookie");
    return cookie ? cache.get(`cookie ${cookie}`, async () => (await signIn()).userOf(cookie)) : undefined;
  }

  async function identify(headers: Headers): Promise<User | undefined> {
    const holder = await holderOf(headers);
    return holder?.suspended ? undefined : userOf(holder);
  }

  async function admit(headers: Headers): Promise<User | undefined> {
    const holder = await holderOf(headers);
    if (holder?.suspended) throw suspension();
    return userOf(holder);
  }

  const preferencesOf = (userId: string): Promise<Preferences> =>
    cache.get(`preferences ${userId}`, () => readPreferences(context, userId));

  const rightsOf = (userId: string): Promise<{ admin: boolean; allowed: string[] | null }> =>
    cache.get(`rights ${userId}`, async () => {
      const [person, ofMembers = {}] = await Promise.all([people.find(userId), documents.get<Limits>(MEMBER_LIMITS)]);
      const admin = person?.admin ?? userId === LOCAL_USER;
      return { admin, allowed: limitsThatApply(person ?? {}, admin, ofMembers).models };
    });

  async function profile(userId: string): Promise<Profile> {
    const [connected, preferences, { admin, allowed }] = await Promise.all([
      providers.connected(),
      preferencesOf(userId),
      rightsOf(userId),
    ]);
    const defaultModel = preferences.defaultModel ?? firstAllowed(allowed, connected);
    return { ...preferences, defaultModel, providers: connected, admin };
  }

  return {
    identify,
    admit,
    sessionOf: async (headers) => (await holderOf(headers))?.sessionId,
    prepareFirstAccount: () => prepareFirstAccount(context, people),
    profile,
    seal: secret.seal,
    unseal: secret.unseal,
    ways: { password: settings.auth.passwords, sso: Boolean(settings.auth.sso) },
    providers,
    people,
    invitations,
    keys: apiKeysIn(context),
    cache,
    setPreferences: (userId, change) => setPreferences(context, userId, change),
    async me(user) {
      const [connected, preferences] = await Promise.all([providers.connected(), preferencesOf(user.id)]);
      return { user, accounts: settings.auth.enabled, demo: connected.length === 0, preferences };
    },
    async catalog(userId, models, signal) {
      const { providers, defaultModel } = await profile(userId);
      const all = await catalogOf({
        providers,
        preferred: defaultModel,
        contextTokens: settings.contextTokens,
        models,
        signal,
      });
      return onlyAllowed((await rightsOf(userId)).allowed, all);
    },
    async handleAuth(request, body) {
      if (!settings.auth.enabled) throw new Refusal("not-found", "Accounts are off. SAYWHEN_AUTH=on switches them on.");
      return (await signIn()).handle(request, body);
    },
  };
}
