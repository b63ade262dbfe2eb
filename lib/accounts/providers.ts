import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { Orm } from "../db/database.ts";
import { contextWindows, providers } from "../db/schema/accounts.ts";
import type { ProviderBody, ProviderChange, ProviderTrial, ProviderView } from "../protocol/accounts.ts";
import { messageOf, Refusal } from "../protocol/errors.ts";
import { ENVIRONMENT_PROVIDER, type Provider } from "../protocol/providers.ts";
import type { Context } from "./context.ts";

type Row = typeof providers.$inferSelect;

export type Providers = {
  /** With their keys. The environment's comes first. */
  connected(): Promise<Provider[]>;
  list(): Promise<ProviderView[]>;
  add(body: ProviderBody): Promise<ProviderView>;
  change(id: string, change: ProviderChange): Promise<ProviderView>;
  remove(id: string): Promise<void>;
  /** The provider that a form describes, to be tried before it is saved. */
  draft(trial: ProviderTrial): Promise<Provider>;
  setContextWindow(id: string, model: string, tokens: number | null): Promise<ProviderView>;
};

const unknownProvider = (): Refusal => new Refusal("not-found", "That provider is not connected.");
const fixedProvider = (): Refusal =>
  new Refusal(
    "conflict",
    "This provider is set by the OPENAI_* environment variables. Change them, and restart Saywhen.",
  );

const withoutSlash = (address: string): string => address.trim().replace(/\/+$/, "");

/** Else whoever can edit a provider could read its key, by pointing it at a server of their own. */
function refuseMovedKey(baseUrl: string, change: ProviderChange): void {
  if (change.apiKey !== undefined || withoutSlash(change.baseUrl ?? baseUrl) === withoutSlash(baseUrl)) return;
  throw new Refusal(
    "malformed",
    "The address has changed, so enter the key again. A stored key goes to no new address.",
  );
}

/** Addresses are stored and shown in the clear. */
function refuseBadAddress(baseUrl: string | undefined): void {
  if (baseUrl === undefined) return;
  const address = baseUrl.includes("://") ? baseUrl : `http://${baseUrl}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal("malformed", "That is not a web address. One looks like http://localhost:11434/v1.");
  }
  if (url.username || url.password) {
    throw new Refusal("malformed", "Leave the user name and password out of the address, which is not encrypted.");
  }
}

function viewOf({ apiKey, problem, ...provider }: Provider): ProviderView {
  const fixed = provider.id === ENVIRONMENT_PROVIDER;
  return {
    id: provider.id,
    name: provider.name,
    // The environment's address was not checked here, and may hold a password or a key.
    baseUrl: fixed ? provider.baseUrl.replace(/[^/]*@|\?.*/g, "") : provider.baseUrl,
    api: provider.api,
    defaultModel: provider.defaultModel,
    key: problem ? "unreadable" : apiKey ? "stored" : "none",
    fixed,
    contextTokens: provider.contextTokens ?? {},
  };
}

/** The generated secret lies in the database, so keys move under `AUTH_SECRET` as soon as there is one. */
export async function resealKeys({ database: { orm }, secret }: Context): Promise<void> {
  for (const { sealedKey } of await orm.select().from(providers)) {
    const resealed = sealedKey && secret.reseal(sealedKey);
    if (resealed) await orm.update(providers).set({ sealedKey: resealed }).where(eq(providers.sealedKey, sealedKey));
  }
}

export function providersIn({ settings, database, cache, secret }: Context): Providers {
  function unsealed({ id, name, baseUrl, sealedKey, api, defaultModel }: Row): Provider {
    const provider = { id, name, baseUrl, api: api ?? undefined, defaultModel: defaultModel ?? undefined };
    try {
      return { ...provider, apiKey: sealedKey === null ? undefined : secret.unseal(sealedKey) };
    } catch (error) {
      return { ...provider, problem: messageOf(error) };
    }
  }

  const sealed = <T extends ProviderChange>({
    apiKey,
    ...rest
  }: T): Omit<T, "apiKey"> & Partial<Pick<Row, "sealedKey">> => ({
    ...rest,
    sealedKey: apiKey === undefined ? undefined : apiKey ? secret.seal(apiKey) : null,
  });

  async function load(): Promise<Provider[]> {
    const [rows, windows] = await Promise.all([
      database.orm.select().from(providers).orderBy(providers.createdAt, providers.id),
      database.orm.select().from(contextWindows),
    ]);
    return [...(settings.provider ? [settings.provider] : []), ...rows.map(unsealed)].map((provider) => {
      const set = windows
        .filter((window) => window.provider === provider.id)
        .map(({ model, tokens }) => [model, tokens]);
      return { ...provider, contextTokens: { ...provider.contextTokens, ...Object.fromEntries(set) } };
    });
  }

  async function find(id: string): Promise<Provider> {
    const provider = (await load()).find((each) => each.id === id);
    if (!provider) throw unknownProvider();
    return provider;
  }

  async function changeRow(id: string, work: (tx: Orm, row: Row) => Promise<void>): Promise<void> {
    if (id === ENVIRONMENT_PROVIDER && settings.provider) throw fixedProvider();
    await database.transaction(async (tx) => {
      const [row] = await tx.select().from(providers).where(eq(providers.id, id)).for("update");
      if (!row) throw unknownProvider();
      await work(tx, row);
    });
    cache.drop();
  }

  return {
    connected: () => cache.get("providers", load),
    list: async () => (await load()).map(viewOf),

    async add(body) {
      refuseBadAddress(body.baseUrl);
      const id = randomUUID();
      await database.orm.insert(providers).values({ ...sealed(body), id });
      cache.drop();
      return viewOf(await find(id));
    },

    async change(id, change) {
      refuseBadAddress(change.baseUrl);
      await changeRow(id, async (tx, row) => {
        if (row.sealedKey !== null) refuseMovedKey(row.baseUrl, change);
        await tx
          .update(providers)
          .set({ ...sealed(change), id })
          .where(eq(providers.id, id));
      });
      return viewOf(await find(id));
    },

    remove: (id) =>
      changeRow(id, async (tx) => {
        await tx.delete(contextWindows).where(eq(contextWindows.provider, id));
        await tx.delete(providers).where(eq(providers.id, id));
      }),

    async draft({ id, ...change }) {
      refuseBadAddress(change.baseUrl);
      const stored = id === undefined ? undefined : await find(id);
      const baseUrl = change.baseUrl ?? stored?.baseUrl;
      if (baseUrl === undefined) throw new Refusal("malformed", "Give the address to try, or a provider's id.");
      if (stored?.apiKey) refuseMovedKey(stored.baseUrl, change);
      if (stored?.problem && change.apiKey === undefined) throw new Refusal("conflict", stored.problem);
      const merged = <T>(changed: T | null | undefined, kept: T | undefined): T | undefined =>
        changed === undefined ? kept : changed || undefined;
      return {
        id: id ?? "draft",
        name: change.name ?? stored?.name ?? "The provider",
        baseUrl,
        apiKey: merged(change.apiKey, stored?.apiKey),
        api: merged(change.api, stored?.api),
        defaultModel: merged(change.defaultModel, stored?.defaultModel),
      };
    },

    async setContextWindow(id, model, tokens) {
      await find(id);
      const target = [contextWindows.provider, contextWindows.model];
      await (tokens === null
        ? database.orm
            .delete(contextWindows)
            .where(and(eq(contextWindows.provider, id), eq(contextWindows.model, model)))
        : database.orm
            .insert(contextWindows)
            .values({ provider: id, model, tokens })
            .onConflictDoUpdate({ target, set: { tokens } }));
      cache.drop();
      return viewOf(await find(id));
    },
  };
}
