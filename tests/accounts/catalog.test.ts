import { describe, expect, onTestFinished, test } from "vitest";
import { documentsIn } from "../../lib/db/documents.ts";
import { openModels } from "../../lib/models/open-models.ts";
import { DEMO_PROVIDER, ENVIRONMENT_PROVIDER, LOCAL_USER } from "../../lib/protocol/providers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { DATABASES } from "../support/database.ts";
import { listenOnLoopback, startModelServer } from "../support/model-server.ts";
import { withDatabase } from "./setup.ts";

describe("the models that a person can pick", () => {
  const { open, database } = withDatabase(DATABASES.at(-1)!);

  async function start(env: Record<string, string> = {}) {
    const accounts = await open(env);
    const models = openModels({ settings: readSettings(env), documents: documentsIn(database()) });
    onTestFinished(() => models.close());
    return { accounts, catalog: () => accounts.catalog(LOCAL_USER, models, new AbortController().signal) };
  }

  async function serve(options: Parameters<typeof startModelServer>[0]) {
    const server = await startModelServer(options);
    onTestFinished(server.close);
    return server;
  }

  test("with no provider, the demo", async () => {
    const { catalog } = await start();
    expect(await catalog()).toMatchObject({
      default: { provider: DEMO_PROVIDER, model: expect.any(String) },
      providers: [{ id: DEMO_PROVIDER }],
    });
  });

  test("each has its context window, and a default that the server does not list is among them", async () => {
    const server = await serve({
      models: [
        { id: "small", context_length: 4096 },
        { id: "big", context_length: 8192 },
      ],
    });
    const { accounts, catalog } = await start({ ...server.env, OPENAI_MODEL: "unlisted" });
    await accounts.providers.setContextWindow(ENVIRONMENT_PROVIDER, "big", 2048);
    expect(await catalog()).toMatchObject({
      default: { provider: ENVIRONMENT_PROVIDER, model: "unlisted" },
      providers: [
        { models: [{ id: "small", contextTokens: 4096 }, { id: "big", contextTokens: 2048 }, { id: "unlisted" }] },
      ],
    });
    const overruled = await (await start({ ...server.env, SAYWHEN_CONTEXT_TOKENS: "1000" })).catalog();
    expect(overruled.providers[0]!.models.map(({ contextTokens }) => contextTokens)).toEqual([1000, 2048, 1000]);
  });

  test("a default whose provider is gone is replaced by no other", async () => {
    const { accounts, catalog } = await start((await serve({})).env);
    const { id } = await accounts.providers.add({ name: "Private", baseUrl: (await serve({})).url });
    await accounts.setPreferences(LOCAL_USER, { defaultModel: { provider: id, model: "main" } });
    await accounts.providers.remove(id);
    expect((await catalog()).default).toEqual({ provider: id, model: "main" });
  });

  test("a key that cannot be read is said to be so", async () => {
    const { provider } = await serve({});
    await (await open({ AUTH_SECRET: "the old one" })).providers.add(provider);
    const { providers } = await (await start({ AUTH_SECRET: "the new one" })).catalog();
    expect(providers[0]!.problem).toContain("AUTH_SECRET has changed");
  });

  test("a provider that refuses or stays silent has a problem, and hides no other", async () => {
    const server = await serve({ key: "sk-right" });
    const silent = await listenOnLoopback(() => {});
    onTestFinished(silent.close);
    const { accounts, catalog } = await start();
    await accounts.providers.add({ name: "Silent", baseUrl: `${silent.origin}/v1` });
    await accounts.providers.add({ name: "Refusing", baseUrl: server.url, apiKey: "sk-wrong" });
    const { id } = await accounts.providers.add({ name: "Working", baseUrl: server.url, apiKey: "sk-right" });
    await accounts.setPreferences(LOCAL_USER, { defaultModel: { provider: id } });
    expect(await catalog()).toMatchObject({
      default: { provider: id, model: "main" },
      providers: [
        { problem: "Silent did not list its models in time." },
        { problem: expect.stringContaining("Invalid API key") },
        { problem: undefined, models: [{ id: "main" }, { id: "task" }] },
      ],
    });
  });
});
