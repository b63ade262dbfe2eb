import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ReasoningTags } from "../../lib/models/apis/chat/reasoning-tags.ts";
import { breakOff, hang, say, silence } from "../support/model-server.ts";
import { useModelServer } from "./stepping.ts";

const { ask } = useModelServer();
const chunk = (delta, finish_reason?) => JSON.stringify({ choices: [{ delta, finish_reason }] });
const HI = chunk({ content: "Hi" });
const STOP = chunk({}, "stop");
const raw = (text) => (request) => {
  request.raw(text);
  request.response.end();
};
const deltas =
  (...list) =>
  (request) => {
    for (const delta of list) request.delta(delta);
    request.finish();
  };

describe("a whole answer", () => {
  test("has its text and its usage", async () => {
    const { text, result } = await ask(say("One ", "two"));
    expect(text).toBe("One two");
    expect(result).toEqual({ finish: "stop", calls: [], usage: { inputTokens: 10, outputTokens: 5 } });
  });

  test.each(
    Object.entries({
      "no [DONE]": `data: ${HI}\n\ndata: ${STOP}\n\n`,
      "no finish reason": `data: ${HI}\n\ndata: [DONE]\n\n`,
      "no last blank line": `data: ${HI}\n\ndata: ${STOP}`,
      "no blank lines at all": `data: ${HI}\ndata: ${STOP}\n`,
      "bare CRs": `data: ${HI}\r\rdata: [DONE]\r\r`,
      "a byte order mark": `\ufeffdata: ${HI}\n\ndata: [DONE]\n\n`,
      "empty frames": `data:\n\ndata: {}\n\ndata: null\n\nevent: ping\ndata: ping\n\ndata: {"choices":null}\n\ndata: ${HI}\n\ndata: [DONE]\n\n`,
      "null fields": `data: {"error":null,"usage":null,"choices":[{"delta":{"role":"","content":"Hi","tool_calls":null},"finish_reason":""}]}\n\ndata: [DONE]\n\n`,
      "an unknown finish reason": `data: ${chunk({ content: "Hi" }, "eos")}\n\n`,
      "chunks after [DONE]": `data: ${HI}\n\ndata: [DONE]\n\ndata: ${HI}\n\n`,
      "lines of JSON": `${HI}\n${STOP}\n`,
      "one JSON reply": JSON.stringify({ choices: [{ message: { content: "Hi" } }] }, null, 2),
    }),
  )("may come with %s", async (_, stream) => {
    expect(await ask(raw(stream))).toMatchObject({ text: "Hi", result: { finish: "stop" } });
  });

  test("may come byte by byte, with comments and CRLF", async () => {
    const { text } = await ask(async (request) => {
      for (const byte of Buffer.from(`: wait\r\n\r\ndata:${chunk({ content: "Größe 🌶" }, "stop")}\r\n\r\n`)) {
        request.raw(Uint8Array.of(byte));
        await turn();
      }
      request.response.end();
    });
    expect(text).toBe("Größe 🌶");
  });

  test("may split a surrogate pair, or end in half of one", async () => {
    expect((await ask(say("a\ud83c", "\udf36", "\ud83c"))).text).toBe("a🌶\ufffd");
  });

  test("is whole at its finish reason, even if the server then hangs or resets", async () => {
    const [hung, reset] = await Promise.all([
      ask((request) => request.delta({ content: "Hi" }, "stop")),
      ask((request) => {
        request.delta({ content: "Hi" }, "length");
        request.response.socket.end();
      }),
    ]);
    expect([hung.result.finish, reset.result.finish]).toEqual(["stop", "length"]);
    await hung.script.requests[0].closed;
  });
});

describe("a failure keeps its text and is not tried again", () => {
  test.each(
    Object.entries({
      "an error object": 'data: {"error":{"message":"It melted","code":503}}\n\n',
      "an error string": 'data: {"error":"It melted"}\n\ndata: [DONE]\n\n',
      "vLLM's object": 'data: {"object":"error","message":"It melted"}\n\ndata: [DONE]\n\n',
      "an error event": "event: error\ndata: It melted\n\n",
      "llama.cpp's field": 'error: {"message":"It melted"}\n\ndata: [DONE]\n\n',
      "a detail": 'data: {"detail":"It melted"}\n\ndata: [DONE]\n\n',
      "an error in the choice": 'data: {"choices":[{"error":{"message":"It melted"},"finish_reason":"error"}]}\n\n',
      "an error beside the choice":
        'data: {"error":{"message":"It melted"},"choices":[{"delta":{},"finish_reason":"error"}]}\n\n',
      "bare JSON": '[{\n  "error": {\n    "message": "It melted"\n  }\n}]',
      "bare JSON and [DONE]": '{"error":{"message":"It melted"}}\n\ndata: [DONE]\n\n',
      "bare words": "It melted",
    }),
  )("with %s", async (_, ending) => {
    const { text, error, script } = await ask(raw(`data: ${HI}\n\n${ending}`));
    expect([text, error.code, script.requests.length]).toEqual(["Hi", "provider", 1]);
    expect(error.message).toContain(": It melted. ");
  });

  test.each(
    Object.entries({
      ends: breakOff("Hi"),
      "ends inside a chunk": raw(`data: ${HI}\n\ndata: {"choi`),
      "gives an error as its finish reason": raw(`data: ${chunk({ content: "Hi" }, "error")}\n\ndata: [DONE]\n\n`),
      "loses its connection": (request) => {
        request.text("Hi");
        request.response.socket.end();
      },
    }),
  )("when the stream %s", async (_, answer) => {
    const { text, error, script } = await ask(answer);
    expect([text, script.requests.length]).toEqual(["Hi", 1]);
    expect(error.message).toMatch(/broke off/);
  });

  test("when a filter ends it", async () => {
    const { text, error } = await ask(raw(`data: ${chunk({ content: "Hi" }, "content_filter")}\n\n`));
    expect([text, error.message]).toEqual(["Hi", expect.stringMatching(/withheld/)]);
  });

  test.each([
    ["before its headers", silence],
    ["in mid-answer", hang("Hi")],
    [
      "behind a gateway that keeps the line alive",
      (request) => {
        const timer = setInterval(() => request.raw(": alive\n\n"), 20);
        return request.closed.then(() => clearInterval(timer));
      },
    ],
  ])("when the model stalls %s", async (_, answer) => {
    const { error, script } = await ask(answer, { settings: { stallSeconds: 0.5 } });
    expect(error.message).toMatch(/stalled.*SAYWHEN_STALL_SECONDS/);
    await (await script.arrived()).closed;
  });

  test("when the response has no bytes, it is said to be empty", async () => {
    expect((await ask(raw(""))).error.message).toMatch(/empty/);
  });
});

test("an abort rejects with its reason, closes the connection, and silences the listener", async () => {
  const { text, error, script } = await ask(hang("One", "Two", "Three"), { on: (_, abort) => abort() });
  expect([text, error]).toEqual(["One", "stopped"]);
  await script.requests[0].closed;
});

describe("reasoning", () => {
  test.each(
    Object.entries({
      reasoning_content: [{ reasoning_content: "Hm.", content: "" }, { content: "Yes." }],
      reasoning: [{ reasoning_content: "", reasoning: "Hm." }, { content: "Yes." }],
      "both fields at once": [{ reasoning_content: "Hm.", reasoning: "Hm." }, { content: "Yes." }],
      "a list of parts": [
        { content: [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }] },
        { content: [{ type: "text", text: "Yes." }] },
      ],
      tags: [{ content: "\n<th" }, { content: "ink>\nHm.</think" }, { content: ">\n\nYes." }],
    }),
  )("in %s is kept apart", async (_, list) => {
    const { parts } = await ask(deltas(...list));
    expect(parts).toMatchObject([
      { type: "reasoning", text: "Hm." },
      { type: "text", text: "Yes." },
    ]);
  });

  const UNOPENED = [{ content: "Hm.</th" }, { content: "ink>" }];

  test("that only a closing tag marks becomes a part of its own, also before a call", async () => {
    const reasoning = { type: "reasoning", text: "Hm.", providerOptions: { chat: { spelling: "tags" } } };
    const answered = await ask(deltas(...UNOPENED, { content: "Yes." }));
    expect(answered.parts).toEqual([reasoning, { type: "text", text: "Yes." }]);
    const calling = await ask(deltas(...UNOPENED, { tool_calls: [{ function: { name: "look" } }] }));
    expect([calling.parts, calling.started]).toEqual([[reasoning], ["look"]]);
  });

  test("is not ended by a tag that the person asked about, or that follows reasoning in a field", async () => {
    const reply = [...UNOPENED, { content: "Yes." }];
    expect((await ask(deltas(...reply), { question: "Show </think> in use." })).text).toBe("Hm.</think>Yes.");
    expect((await ask(deltas({ reasoning: "So." }, ...reply))).text).toBe("Hm.</think>Yes.");
  });

  test("that uses up the token limit is a step that ended by length", async () => {
    const { result } = await ask(raw(`data: ${chunk({ content: "<think>Hm" }, "length")}\n\n`));
    expect(result.finish).toBe("length");
  });

  test.each([
    ["<think>a <b> </thin c</think>d <think>e", "a <b> </thin c", "d <think>e"],
    ["Use <think> and </think>.", "", "Use <think> and </think>."],
    ["  <thin air", "", "  <thin air"],
    ["<think>\n\n</think>\n\nYes", "", "Yes"],
    ["[THINK]a[/THINK][1]", "a", "[1]"],
    ["<think>cut </th", "cut </th", ""],
    ["<", "", "<"],
    ["They want a river.</think>The Nile.", "They want a river.", "The Nile."],
    ["Try `a`, so\n</think>\n\nUse </think> there.", "Try `a`, so\n", "Use </think> there."],
    ["他们想要一条河。</think>尼罗河。", "他们想要一条河。", "尼罗河。"],
    ["A river</think>\nthe Nile", "A river", "the Nile"],
    ["</think>\n\nYes", "", "Yes"],
    ...[
      "End it with `</think>`, and go on.",
      "Like so:\n```\nDone.\n</think>\nYes\n```",
      "Like so:\n\n    </think>\n\nThat is all.",
      'It writes "</think>" at the end.',
      "The tag </think> Ends it.",
      "There are two. </think> is the second.",
      "模型用</think>标签结束。",
      "It looks like this:\n<think>\nHm.\n</think>\nYes",
      "The tag is:\n</think>\n",
      "a < b </thi",
    ].map((whole) => [whole, "", whole]),
  ])("in %j is the same wherever the chunks are cut", (whole, reasoning, text) => {
    const property = fc.property(fc.uniqueArray(fc.nat(whole.length)), (cuts) => {
      const seen = { reasoning: "", text: "" };
      const tags = new ReasoningTags({
        write: (kind, piece) => (seen[kind] += piece),
        markAsReasoning: () => Object.assign(seen, { reasoning: seen.text, text: "" }),
        isTagTheTopic: () => false,
      });
      [0, ...cuts.toSorted((a, b) => a - b)].forEach((cut, n, all) => void tags.push(whole.slice(cut, all[n + 1])));
      tags.flush();
      expect(seen).toEqual({ reasoning, text });
    });
    fc.assert(property, { seed: 6 });
  });
});
