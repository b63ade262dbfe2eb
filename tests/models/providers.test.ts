import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { endpointOf } from "../../lib/models/transport/address.ts";
import { PRESETS } from "../../lib/protocol/presets.ts";
import { listenOnLoopback, say, startModelServer } from "../support/model-server.ts";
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

  test("gives the first provider's own model in place of one that is gone, and the demo in place of none", async () => {
    const choice = { provider: "gone", model: "theirs" };
    expect((await open().resolve([fixture.server.provider], choice, never)).name).toBe("main");
    expect((await open().resolve([], choice, never)).provider).toBe("demo");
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
    expect(await open().check(at(url, { apiKey: " Bearer right-key\n" }), never)).toEqual({ ok: true, models });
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
    ["finds a wrong key where the list is public", 200, 401, false],
    ["accepts an API that has no list", 404, 400, true],
  ])("%s", async (_, listStatus, chatStatus, ok) => {
    const { origin } = closing(
      await listenOnLoopback(({ method }, response) =>
        response.writeHead(method === "GET" ? listStatus : chatStatus).end("[]"),
      ),
    );
    expect((await open().check(at(origin, { apiKey: "key" }), never)).ok).toBe(ok);
  });
});
