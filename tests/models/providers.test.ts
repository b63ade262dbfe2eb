import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { endpointOf } from "../../lib/models/transport/address.ts";
import { PRESETS } from "../../lib/protocol/presets.ts";
import { listenOnLoopback, refuse, say, startModelServer } from "../support/model-server.ts";
import { never, open, step, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const at = (baseUrl, more = {}) => ({ id: "one", name: "One", baseUrl, ...more });
const closing = (server) => {
  onTestFinished(() => server.close());
  return server;
};
const answering = async (status, body) =>
  closing(await listenOnLoopback((_, response) => response.writeHead(status).end(JSON.stringify(body)))).origin;

describe("an address", () => {
  test.each([
    ["localhost:11434", "chat http://localhost:11434/v1"],
    ["gpu-box", "chat http://gpu-box/v1"],
    ["nas.local/v1", "chat http://nas.local/v1"],
    ["192.168.1.5:8080/", "chat http://192.168.1.5:8080/v1"],
    ["[::1]:8080", "chat http://[::1]:8080/v1"],
    [' "HTTP://Host:1/v1//" \n', "chat http://host:1/v1"],
    ["http://host/v1/chat/completions/", "chat http://host/v1"],
    ["http://host/chat/completions", "chat http://host"],
    ["http://host:11434/api/chat", "chat http://host:11434/v1"],
    ["llm.example.com/team/v2/models", "chat https://llm.example.com/team/v2"],
    ["openrouter.ai", "chat https://openrouter.ai/api/v1"],
    ["https://r.openai.azure.com/", "responses https://r.openai.azure.com/openai/v1"],
    ["r.services.ai.azure.com/openai", "responses https://r.services.ai.azure.com/openai/v1"],
    ["https://r.openai.azure.com/openai/v1/", "chat https://r.openai.azure.com/openai/v1"],
    [
      "https://r.cognitiveservices.azure.com/openai/responses?api-version=1",
      "responses https://r.cognitiveservices.azure.com/openai",
    ],
    [
      "https://r.openai.azure.com/openai/deployments/d/chat/completions",
      "chat https://r.openai.azure.com/openai/deployments/d",
    ],
    ["api.openai.com", "responses https://api.openai.com/v1"],
    ["https://api.openai.com.example.com", "chat https://api.openai.com.example.com/v1"],
    ["https://api.anthropic.com/v1/messages", "anthropic https://api.anthropic.com/v1"],
    ["generativelanguage.googleapis.com", "google https://generativelanguage.googleapis.com/v1beta"],
    [
      "https://generativelanguage.googleapis.com/v1beta/openai/",
      "chat https://generativelanguage.googleapis.com/v1beta/openai",
    ],
  ])("%j is read as %s", (typed, expected) => {
    const { api, base } = endpointOf(at(typed));
    expect(`${api} ${base}`).toBe(expected);
  });

  test("of Azure gets its key in Azure's own header", () => {
    expect(endpointOf(at("r.openai.azure.com", { apiKey: "abc" })).headers).toEqual({ "api-key": "abc" });
  });

  test.each(PRESETS.filter((preset) => preset.baseUrl))("of the preset $name is read as it stands", (preset) => {
    expect(endpointOf(at(preset.baseUrl))).toMatchObject({ api: preset.api, base: preset.baseUrl });
  });

  test.each(["/chat/completions", "/v1/v1"])("ending in %s leads to the API under /v1", async (path) => {
    const script = fixture.server.script(say("Found."));
    const provider = at(fixture.server.url.replace("/v1", path), { defaultModel: "main" });
    const model = await open({ contextTokens: 1000 }).resolve([provider], {}, never);
    expect((await step(model, [user(script.tag)])).text).toBe("Found.");
  });

  test("sends its query and its password with every request, and shows neither", async () => {
    const seen = [];
    const { origin } = closing(
      await listenOnLoopback((request, response) => {
        seen.push([request.url, request.headers.authorization]);
        response.writeHead(404).end(`No ${request.url} for p@ssword`);
      }),
    );
    const typed = `${origin.replace("//", "//me:p%40ssword@")}/v1?key=hush-hush`;
    const { error } = await step(await open().resolve([at(typed)], { model: "m" }, never), [user("Hi")]);
    expect(seen).toContainEqual(["/v1/chat/completions?key=hush-hush", `Basic ${btoa("me:p@ssword")}`]);
    expect(error.message).not.toMatch(/ssword|hush/);
  });
});

describe("a proxy", () => {
  async function startProxy() {
    const tunnels = [];
    const proxy = closing(await listenOnLoopback((_, response) => response.writeHead(400).end()));
    proxy.server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      const onward = connect(Number(new URL(fixture.server.url).port), "127.0.0.1");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(onward).pipe(socket);
      for (const end of [socket, onward])
        end.on("error", () => {}).on("close", () => [socket, onward].map((each) => each.destroy()));
    });
    return { tunnels, address: proxy.origin, target: new URL(fixture.server.url).host };
  }

  test("in HTTP_PROXY carries a step, unless NO_PROXY names the host", async () => {
    const { tunnels, address, target } = await startProxy();
    const answer = async (env) =>
      (await step(await open({ env }).resolve([fixture.server.provider], {}, never), [user("Hi")])).text;
    expect([await answer({ HTTP_PROXY: address, NO_PROXY: "example.com, 127.0.0.1" }), tunnels]).toEqual(["ok", []]);
    expect([await answer({ http_proxy: address.replace("http://", "") }), tunnels[0]]).toEqual(["ok", target]);
  });

  test.each([
    ["refuses", "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"],
    ["hangs up", ""],
  ])("that %s is named as the cause, and is asked once", async (_, reply) => {
    const { server, origin } = closing(await listenOnLoopback(() => {}));
    let asked = 0;
    server.on("connect", (_request, socket) => socket.end(reply, () => asked++));
    const { problem } = await open({ env: { HTTP_PROXY: origin } }).check(fixture.server.provider, never);
    expect([problem, asked]).toEqual([expect.stringContaining("NO_PROXY"), 1]);
  });

  test("in HTTPS_PROXY is for https addresses only", async () => {
    const { tunnels, address, target } = await startProxy();
    const models = open({ env: { HTTPS_PROXY: address } });
    expect([(await models.check(at(`http://${target}`), never)).ok, tunnels]).toEqual([true, []]);
    expect((await models.check(at(`https://${target}`), never)).problem).toMatch(/begin its address with http:/);
    expect(tunnels).toContain(target);
  });
});

describe("resolve", () => {
  const listed = [
    { id: "text-embed-3" },
    { id: "small", max_model_len: 4096 },
    { id: "big", meta: { n_ctx_train: 9 } },
  ];

  test("takes the first listed chat model, and its window from the setting closest to it", async () => {
    const { url } = closing(await startModelServer({ models: listed }));
    const window = async (settings, more?) => (await open(settings).resolve([at(url, more)], {}, never)).contextTokens;
    expect(await open().resolve([at(url)], {}, never)).toMatchObject({ name: "small", contextTokens: 4096 });
    expect(await window({ contextTokens: 100 })).toBe(100);
    expect(await window({ contextTokens: 100 }, { contextTokens: { small: 50 } })).toBe(50);
    expect(await window({}, { defaultModel: "big" })).toBeUndefined();
  });

  test("lets neither another provider nor the demo stand in for one that is not connected", async () => {
    for (const providers of [[fixture.server.provider], []]) {
      await expect(open().resolve(providers, { provider: "gone", model: "theirs" }, never)).rejects.toThrow(
        "The provider of theirs is not connected, so nothing was sent. Choose a model, and try again.",
      );
    }
  });

  test("gives the demo only until a provider is connected", async () => {
    const choice = { provider: "demo", model: "demo" };
    expect((await open().resolve([], choice, never)).provider).toBe("demo");
    expect((await open().resolve([fixture.server.provider], choice, never)).name).toBe("main");
  });

  test("is not held up by a list that never comes, unless it needs a name, and then an abort ends it", async () => {
    const { origin } = closing(await listenOnLoopback(() => {}));
    const models = open();
    expect((await models.resolve([at(origin)], { model: "named" }, never)).name).toBe("named");
    const controller = new AbortController();
    const unnamed = models.resolve([at(origin)], {}, controller.signal);
    controller.abort("stopped");
    await expect(unnamed).rejects.toBe("stopped");
  });

  test("refuses a provider that has a problem, in its words", async () => {
    const provider = { ...fixture.server.provider, problem: "Enter its key again." };
    await expect(open().resolve([provider], {}, never)).rejects.toThrow("Enter its key again.");
  });

  test("gives each address and model an origin of its own", async () => {
    const { url } = closing(await startModelServer());
    const originOf = async (address, model) => (await open().resolve([at(address)], { model }, never)).origin;
    const origins = [await originOf(url, "a"), await originOf(url, "b"), await originOf(fixture.server.url, "a")];
    expect(new Set([...origins, await originOf(`${url}/`, "a")]).size).toBe(3);
  });
});

describe("check", () => {
  const problemAt = async (...provider) => (await open().check(at(...provider), never)).problem;

  test("gives the models when address and key are right, and else says which is wrong", async () => {
    const { url } = closing(await startModelServer({ key: "right-key", models: [{ id: "a", context_length: 9 }] }));
    const models = [{ id: "a", contextTokens: 9 }];
    expect(await open().check(at(url, { apiKey: " Bearer right-key\n" }), never)).toEqual({
      ok: true,
      models,
      model: "a",
    });
    expect(await problemAt(url)).toMatch(/wants an API key/);
    expect(await problemAt(url, { apiKey: "wrong-key" })).toMatch(/refused the API key/);
    expect(await problemAt(url, { apiKey: "sk-…cut" })).toMatch(/Copy it again/);
    expect(await problemAt("ftp://host")).toMatch(/not a web address/);
    expect(await problemAt(await answering(200, "Hello"))).toMatch(/did not answer as a model's API does/);
    expect(await problemAt(await answering(404))).toMatch(/status 404\. Check the provider's address/);
  });

  test("says that nothing listens", async () => {
    const { origin, close } = await listenOnLoopback(() => {});
    await close();
    expect(await problemAt(origin)).toMatch(/could not be reached.*Check that it is running/);
  });

  test.each([
    [401, "No such key", /^main did not answer\. The provider refused the API key/],
    [402, "Insufficient credits", /no credit left/],
    [404, "The model `main` does not exist", /does not have this model/],
    [503, "Busy", /status 503/],
  ])("asks once for one token, and tells of a %i although the list works", async (status, words, problem) => {
    const { provider, untagged } = closing(await startModelServer());
    untagged.add(refuse(status, words));
    expect(await open().check(provider, never)).toMatchObject({ ok: false, problem: expect.stringMatching(problem) });
    expect(untagged.requests.map(({ body }) => body.max_tokens)).toEqual([1]);
  });

  test.each([
    "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got 1 instead.",
    "Could not finish the message because max_tokens or model output limit was reached.",
  ])("does not fail a model for which one token is too few: %s", async (words) => {
    const { provider, untagged } = closing(await startModelServer());
    untagged.otherwise = (request) => (request.body.max_tokens < 16 ? refuse(400, words) : say("Hi"))(request);
    expect((await open().check(provider, never)).ok).toBe(true);
  });

  test("says that there are no models, or that the one which is named is not listed", async () => {
    expect(await problemAt(closing(await startModelServer({ models: [] })).url)).toMatch(/lists no models/);
    const { warnings } = await open().check({ ...fixture.server.provider, defaultModel: "mian" }, never);
    expect(warnings).toEqual([expect.stringContaining("does not list mian")]);
  });

  test("accepts an API that has no list, given a model's name", async () => {
    const reply = JSON.stringify({ choices: [{ message: { content: "Hi" } }] });
    const { origin } = closing(
      await listenOnLoopback(({ method }, response) => response.writeHead(method === "GET" ? 404 : 200).end(reply)),
    );
    expect(await open().check(at(origin, { defaultModel: "m" }), never)).toEqual({ ok: true, models: [], model: "m" });
  });
});

describe("Ollama's window", () => {
  /** Like Ollama, it has the model in memory only after a request for it. */
  async function start(owned_by, context_length) {
    const asked = [];
    const { origin } = closing(
      await listenOnLoopback(({ url }, response) => {
        asked.push(url);
        const replies = {
          "/v1/models": { data: [{ id: "tiny:latest", owned_by }] },
          "/v1/chat/completions": { choices: [{ message: { content: "Hi" } }] },
          "/api/ps": {
            models: asked.includes("/v1/chat/completions") ? [{ name: "tiny:latest", context_length }] : [],
          },
        };
        response.end(JSON.stringify(replies[url]));
      }),
    );
    const model = await open().resolve([at(origin)], { model: "tiny" }, never);
    const { result } = await step(model, [user("Hi")]);
    return { asked, window: model.contextTokens, warnings: result.warnings };
  }

  test("is known after the first answer, which warns if it is small", async () => {
    const warnings = [expect.stringMatching(/only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/)];
    expect(await start("library", 4096)).toMatchObject({ window: 4096, warnings });
    expect(await start("library", 32_768)).toMatchObject({ window: 32_768, warnings: undefined });
  });

  test("is asked of no other server", async () => {
    expect((await start("vllm", 4096)).asked).toEqual(["/v1/models", "/v1/chat/completions"]);
  });
});
