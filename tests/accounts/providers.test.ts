import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CACHE_MS } from "../../lib/accounts/cache.ts";
import { openAccounts } from "../../lib/accounts/open-accounts.ts";
import { openDatabase } from "../../lib/db/open-database.ts";
import { providers as providerRows } from "../../lib/db/schema/accounts.ts";
import { PreferencesBody } from "../../lib/protocol/accounts.ts";
import { ENVIRONMENT_PROVIDER, LOCAL_USER } from "../../lib/protocol/providers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { DATABASES, untilListening } from "../support/database.ts";
import { withDatabase } from "./setup.ts";

// Nothing in this file makes a request.
const KEY = "sk-stored-0123456789";
const WORK = { name: "Work", baseUrl: "https://work.test/v1", apiKey: KEY };
const ENVIRONMENT = { OPENAI_BASE_URL: "https://me:hush@env.test/v1?key=hush", OPENAI_API_KEY: "sk-hush" };
const ELSEWHERE = "https://elsewhere.test/v1";

describe.each(DATABASES)("providers and preferences, on the %s database", (kind) => {
  const { open, database } = withDatabase(kind);

  test("a key reaches the run, and neither the database nor a browser in the clear", async () => {
    const accounts = await open(ENVIRONMENT);
    const added = await accounts.providers.add(WORK);
    expect((await accounts.profile(LOCAL_USER)).providers.map(({ apiKey }) => apiKey)).toEqual(["sk-hush", KEY]);
    const shown = await accounts.providers.list();
    expect(shown).toMatchObject([
      { fixed: true, baseUrl: "https://env.test/v1" },
      { fixed: false, key: "stored" },
    ]);
    expect(JSON.stringify([added, shown, await database().orm.select().from(providerRows)])).not.toMatch(
      /hush|sk-stored/,
    );
  });

  test("a stored key goes to no new address, whether saved or only tried", async () => {
    const { providers } = await open(ENVIRONMENT);
    const { id } = await providers.add(WORK);
    await expect(providers.change(id, { baseUrl: ELSEWHERE })).rejects.toThrow("enter the key again");
    await expect(providers.draft({ id, baseUrl: ELSEWHERE })).rejects.toThrow("enter the key again");
    await expect(providers.draft({ id: ENVIRONMENT_PROVIDER, baseUrl: ELSEWHERE })).rejects.toThrow("enter the key");
    expect((await providers.draft({ id, baseUrl: ELSEWHERE, apiKey: null })).apiKey).toBeUndefined();

    await providers.change(id, { name: "Office", baseUrl: `${WORK.baseUrl}/` });
    expect(await providers.draft({ id })).toMatchObject({ name: "Office", apiKey: KEY });
    await providers.change(id, { baseUrl: ELSEWHERE, apiKey: "sk-other" });
    expect(await providers.draft({ id })).toMatchObject({ baseUrl: ELSEWHERE, apiKey: "sk-other" });
    expect((await providers.change(id, { apiKey: null })).key).toBe("none");
  });

  test.each(["ftp://work.test", "two words", "https://me:secret@work.test"])("%s is refused", async (baseUrl) => {
    await expect((await open()).providers.add({ ...WORK, baseUrl })).rejects.toMatchObject({ code: "malformed" });
  });

  test("the environment's provider is fixed but for its context windows", async () => {
    const { providers, profile } = await open(ENVIRONMENT);
    await expect(providers.remove(ENVIRONMENT_PROVIDER)).rejects.toThrow("OPENAI_*");
    await expect(providers.change(ENVIRONMENT_PROVIDER, { name: "Mine" })).rejects.toThrow("OPENAI_*");
    await providers.setContextWindow(ENVIRONMENT_PROVIDER, "org/model:7b", 4096);
    await providers.setContextWindow(ENVIRONMENT_PROVIDER, "org/model:7b", 8192);
    expect((await profile(LOCAL_USER)).providers[0]!.contextTokens).toEqual({ "org/model:7b": 8192 });
    await providers.setContextWindow(ENVIRONMENT_PROVIDER, "org/model:7b", null);
    expect((await profile(LOCAL_USER)).providers[0]!.contextTokens).toEqual({});
  });

  test("preferences change one by one, and a default model outlives its provider", async () => {
    const { providers, profile, setPreferences } = await open();
    const { id } = await providers.add(WORK);
    const defaultModel = { provider: id, model: "big" };
    await setPreferences(LOCAL_USER, PreferencesBody.parse({ instructions: "Be\0 brief.", defaultModel }));
    await setPreferences(LOCAL_USER, { onDisconnect: "continue" });
    await setPreferences(LOCAL_USER, {});
    expect(await profile(LOCAL_USER)).toMatchObject({
      instructions: "Be brief.",
      onDisconnect: "continue",
      defaultModel,
    });
    expect(await profile("another")).toMatchObject({ instructions: undefined, onDisconnect: "stop", admin: false });
    await providers.remove(id);
    await setPreferences(LOCAL_USER, { instructions: null });
    expect(await profile(LOCAL_USER)).toMatchObject({
      instructions: undefined,
      defaultModel,
      providers: [],
    });
  });

  test("replicas that start at once share the generated secret, and altered text does not unseal", async () => {
    const [one, two] = await Promise.all([open(), open()]);
    const sealed = one.seal("ключ 🔑");
    expect(two.unseal(sealed)).toBe("ключ 🔑");
    expect(two.unseal(one.seal(""))).toBe("");
    expect(one.seal("ключ 🔑")).not.toBe(sealed);
    const mixed = sealed.split(".").with(2, one.seal("ключ 🔒").split(".")[2]!).join(".");
    for (const altered of [mixed, sealed.slice(0, -6), "plain"])
      expect(() => two.unseal(altered)).toThrow("cannot be read");
  });

  test("a first AUTH_SECRET keeps the stored keys; a changed one loses only them, until it is put back", async () => {
    const { id } = await (await open()).providers.add(WORK);
    const first = { AUTH_SECRET: "the first secret" };
    expect((await (await open(first)).providers.draft({ id })).apiKey).toBe(KEY);

    const changed = await open({ AUTH_SECRET: "another secret" });
    expect(await changed.providers.list()).toMatchObject([{ name: "Work", key: "unreadable" }]);
    await expect(changed.providers.draft({ id })).rejects.toThrow("AUTH_SECRET has changed");
    await changed.providers.change(id, { name: "Office" });
    expect((await (await open()).providers.list())[0]!.key, "with what the database holds").toBe("unreadable");
    expect(await (await open(first)).providers.draft({ id })).toMatchObject({ name: "Office", apiKey: KEY });
  });

  test("another replica learns of a change, also one that hears no wake-ups", async () => {
    const second = kind === "server" ? await openDatabase(database().settings) : undefined;
    onTestFinished(() => second?.close());
    // With the clock stopped nothing ages, so only a wake-up can empty a cache.
    const clock = vi.spyOn(performance, "now").mockReturnValue(1);
    onTestFinished(() => clock.mockRestore());
    const settings = readSettings({});
    const writer = await open();
    const hearing = second ? await openAccounts({ settings, database: second }) : writer;
    if (second) await untilListening(second);
    const deaf = await openAccounts({ settings, database: { ...database(), listen() {} } });
    await Promise.all([hearing.profile(LOCAL_USER), deaf.profile(LOCAL_USER)]);

    await writer.providers.add(WORK);
    await vi.waitFor(async () => expect((await hearing.profile(LOCAL_USER)).providers).toHaveLength(1), 20_000);
    expect((await deaf.profile(LOCAL_USER)).providers).toHaveLength(0);
    clock.mockReturnValue(CACHE_MS + 2);
    expect((await deaf.profile(LOCAL_USER)).providers).toHaveLength(1);
  });
});
