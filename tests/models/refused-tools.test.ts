import { describe, expect, test } from "vitest";
import { withObjectRoot } from "../../lib/models/dialects/schemas.ts";
import { call, refuse, say } from "../support/model-server.ts";
import { assistant, called, never, open, result, step, tool, useModelServer, user } from "./stepping.ts";

const fixture = useModelServer();
const text = { type: "string" };
const object = (properties, required?) => ({ type: "object", properties, ...(required && { required }) });
const good = tool("shop__orders", object({ day: { ...text, format: "date" } }));
const schemasIn = ({ body }) => body.tools.map((each) => each.function.parameters);

/** A model whose server refuses a request in the words that `judge` gives for its schemas, if any. */
async function picky(judge, answer = say("ok")) {
  const script = fixture.server.script();
  script.otherwise = (request) => {
    const words = judge(schemasIn(request), request.toolNames);
    return (words ? refuse(400, words) : answer)(request);
  };
  const model = await open().resolve([fixture.server.provider], {}, never);
  const ask = async (tools, ...history) => {
    const before = script.requests.length;
    const seen = await step(model, [user(script.tag), ...history], { tools });
    return { ...seen, sent: script.requests.at(-1), requests: script.requests.length - before };
  };
  return ask;
}

const firstThat = (isBad, wording) => (schemas, names) => {
  const at = schemas.findIndex((schema) => isBad(JSON.stringify(schema), schema));
  return at >= 0 && wording(at, names[at]);
};

describe.each(
  Object.entries({
    OpenAI: (_, name) => `Invalid schema for function '${name}': schema must have type 'object'.`,
    Anthropic: (at) => `tools.${at}.custom.input_schema: input_schema does not support this`,
    Google: (at) => `* GenerateContentRequest.tools[0].function_declarations[${at}].parameters: it is invalid`,
    Groq: (at, name) => `invalid JSON schema for tool ${name}, tools[${at}].function.parameters: it does not compile`,
    vLLM: (at) => `Tool ${at} function has invalid 'parameters' schema`,
  }),
)("in the words of %s", (_, wording) => {
  test("a union at the root is mended, once, and costs no other tool anything", async () => {
    const ask = await picky(firstThat((_, schema) => schema.anyOf, wording));
    const tools = [good, tool("shop__either", { anyOf: [object({ a: text }, ["a"]), object({ b: text }, ["b"])] })];
    const { sent, requests, result } = await ask(tools);
    const mended = { ...object({ a: text, b: text }, []), description: "Give a, or b." };
    expect([schemasIn(sent), requests, result.withheldTools]).toEqual([[good.inputSchema, mended], 2, undefined]);
    expect((await ask(tools)).requests).toBe(1);
  });

  test("a tool that cannot be mended is left out alone, and named, until it changes", async () => {
    const ask = await picky(firstThat((json) => json.includes("decimal"), wording));
    const tools = [good, tool("shop__odd", object({ sum: { type: "decimal" } })), tool("look")];
    const { sent, result } = await ask(tools);
    expect([sent.toolNames, result.withheldTools]).toEqual([["shop__orders", "look"], ["shop__odd"]]);
    expect(await ask(tools)).toMatchObject({ requests: 1, result: { withheldTools: ["shop__odd"] } });
    expect((await ask([good, tool("shop__odd")])).sent.toolNames).toEqual(["shop__orders", "shop__odd"]);
  });
});

test("a keyword that one tool may not have is taken from that tool only", async () => {
  const ask = await picky(
    firstThat(
      (json) => json.includes("pattern"),
      (_, name) => `Invalid schema for function '${name}'`,
    ),
  );
  const { sent } = await ask([good, tool("look", object({ at: { ...text, pattern: "(?<x>)" } }))]);
  expect(schemasIn(sent)).toEqual([good.inputSchema, object({ at: text })]);
});

test("a property's name that is refused has a stand-in, which the tool never sees", async () => {
  const answer = (request) => {
    const [filter, options] = Object.entries(schemasIn(request)[0].properties);
    call(["look", { [filter[0]]: "x", [options[0]]: [{ [Object.keys(options[1].items.properties)[0]]: "y" }] }])(
      request,
    );
  };
  const wording = (at) => `tools.${at}.custom.input_schema.properties: Property keys should match pattern`;
  const ask = await picky(
    firstThat((json) => /"(\$filter|名)":/.test(json), wording),
    answer,
  );
  const schema = object({ $filter: text, filter: { type: "array", items: object({ 名: text }) } }, ["$filter"]);
  const earlier = [assistant({ ...called("aaaaaaaaa"), input: { $filter: "w" } }), result("aaaaaaaaa")];
  const {
    sent,
    result: { calls },
  } = await ask([tool("look", schema)], ...earlier);
  expect(calls).toEqual([{ tool: "look", input: { $filter: "x", filter: [{ 名: "y" }] } }]);
  const [standIn] = schemasIn(sent)[0].required;
  expect(JSON.parse(sent.body.messages[1].tool_calls[0].function.arguments)).toEqual({ [standIn]: "w" });
});

test("a server that does not say which tool it minds keeps those that are not from MCP", async () => {
  const ask = await picky(
    firstThat(
      (json) => json.includes("decimal"),
      () => "JSON schema conversion failed",
    ),
  );
  const { sent, result } = await ask([tool("look"), tool("shop__odd", object({ sum: { type: "decimal" } }))]);
  expect([sent.toolNames, result.withheldTools]).toEqual([["look"], ["shop__odd"]]);
});

test.each([
  [
    128,
    "Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 141.",
  ],
  [128, "'tools' : maximum number of items is 128"],
  [130, "Maximum tools limit reached. 141 tools have been provided but the maximum is 130."],
  [135, "tools[0].function_declarations: [FIELD_INVALID] At most 135 function declarations can be specified."],
  [128, "Too many tools"],
])("of too many tools, %i go, the built-in ones among them: %s", async (limit, words) => {
  const ask = await picky((schemas) => schemas.length > limit && words);
  const many = Array.from({ length: 140 }, (_, n) => `shop__t${n}`);
  const tools = [...many, "look"].map((name) => tool(name));
  const { sent, result, requests } = await ask(tools);
  expect([sent.toolNames, result.withheldTools]).toEqual([
    [...many.slice(0, limit - 1), "look"],
    many.slice(limit - 1),
  ]);
  expect([requests, (await ask(tools)).requests]).toEqual([2, 1]);
});

test("a mended root has the fields of every variant, and requires what all of them do", () => {
  const $defs = { base: { ...object({ id: text }, ["id"]), allOf: [{ $ref: "#/$defs/base" }] } };
  const variant = (kind, more) => object({ kind: { const: kind }, ...more }, ["kind", ...Object.keys(more)]);
  const schema = { $defs, allOf: [{ $ref: "#/$defs/base" }], oneOf: [variant("a", { x: text }), variant("b", {})] };
  expect(withObjectRoot(schema)).toEqual({
    $defs,
    ...object({ id: text, kind: { anyOf: [{ const: "a" }, { const: "b" }] }, x: text }, ["id", "kind"]),
    description: "Give kind and x, or kind.",
  });
});
