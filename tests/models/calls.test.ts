import { expect, test } from "vitest";
import { tool, useModelServer } from "./stepping.ts";

const { ask } = useModelServer();
const tools = ["get", "get_time", "put"].map((name) => tool(name));
const piece = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const _ = undefined;
const A = '{"a":1}';
const B = '{"b":2}';

function calling(pieces, finish = "tool_calls") {
  const answer = (request) => {
    for (const one of pieces) request.delta({ tool_calls: [one] });
    request.finish(finish);
  };
  return ask(answer, { tools });
}

test.each([
  [
    "interleaved pieces",
    [piece(0, "x", "get", '{"a"'), piece(1, "y", "put", '{"b"'), piece(0, _, _, ":1}"), piece(1, _, _, ":2}")],
    `get${A} put${B}`,
  ],
  ["indexes from 3", [piece(3, "x", "get", ""), piece(3, _, _, A)], `get${A}`],
  [
    "index 0 for all",
    [piece(0, "x", "get", ""), piece(0, _, _, A), piece(0, "y", "get", ""), piece(0, _, _, B)],
    `get${A} get${B}`,
  ],
  ["no indexes", [piece(_, "x", "get", '{"a"'), piece(_, "y", "put", B), piece(_, "x", _, ":1}")], `get${A} put${B}`],
  [
    "neither indexes nor ids",
    [piece(_, _, "get", A), piece(_, "", "get", B), piece(_, _, "put", "{}")],
    `get${A} get${B} put{}`,
  ],
  ["the same call twice on purpose", [piece(0, "x", "get", A), piece(1, "y", "get", A)], `get${A} get${A}`],
  ["one id for all", [piece(0, "x", "get", A), piece(1, "x", "get", B)], `get${A} get${B}`],
  ["one id and one index for all", [piece(0, "x", "get", A), piece(0, "x", "get", B)], `get${A} get${B}`],
  ["an index that counts pieces", [piece(0, "x", "get", ""), piece(1, _, _, '{"a"'), piece(2, _, _, ":1}")], `get${A}`],
  [
    "blank ids and names later on",
    [piece(0, "x", "get", '{"a"'), piece(0, "", "", ":1}"), piece(0, null, null, null)],
    `get${A}`,
  ],
  [
    "the name in every piece",
    [piece(0, "x", "get", '{"a"'), piece(0, "x", "get", ":1}"), piece(0, "x", "get", "")],
    `get${A}`,
  ],
  [
    "a new id in every piece",
    [piece(0, "x", "get", ""), piece(0, "y", _, '{"a"'), piece(0, "z", "get", ":1}")],
    `get${A}`,
  ],
  ["a late name and id", [piece(0, _, "", '{"a"'), piece(0, "x", "get", ":1}")], `get${A}`],
  [
    "a second call whose name is late",
    [piece(0, "x", "get", A), piece(1, "y", _, B), piece(1, _, "put", "")],
    `get${A} put${B}`,
  ],
  ["a name in pieces", [piece(0, "x", "get", ""), piece(0, _, "_time", A)], `get_time${A}`],
  [
    "a call repeated whole at the end",
    [piece(0, "x", "get", '{"a"'), piece(0, _, _, ":1}"), piece(0, "x", "get", A)],
    `get${A}`,
  ],
  ["{} ahead of the real arguments", [piece(0, "x", "get", "{}"), piece(0, _, _, A)], `get${A}`],
  ["{} after the real arguments", [piece(0, "x", "get", A), piece(0, _, _, "{}")], `get${A}`],
  [
    "empty arguments",
    [piece(0, "x", "get", ""), piece(1, "y", "put", _), piece(2, "z", "get", "null")],
    "get{} put{} get{}",
  ],
  ["calls without arguments at one index", [piece(0, "x", "get", ""), piece(0, "y", "get", "")], "get{} get{}"],
  [
    "arguments as an object, or encoded twice",
    [piece(0, "x", "get", { a: 1 }), piece(1, "y", "put", JSON.stringify(B))],
    `get${A} put${B}`,
  ],
  [
    "a nested object at a piece's start",
    [piece(0, "x", "get", '{"a":'), piece(0, _, _, B), piece(0, _, _, "}")],
    `get{"a":${B}}`,
  ],
  [
    "a name that no server takes back",
    [piece(0, "x", "no such.tool", A), piece(1, "y", _, B)],
    `no_such_tool${A} unnamed${B}`,
  ],
])("calls are put together from %s", async (_name, pieces, expected) => {
  const { result } = await calling(pieces);
  expect(result.calls.map((call) => call.tool + JSON.stringify(call.input)).join(" ")).toBe(expected);
  expect(result.calls.filter((call) => call.invalid)).toEqual([]);
});

test.each([
  ['{"a":', "tool_calls"],
  ["[1]", "stop"],
  ["{'a': 1}", "stop"],
  [`${A} and more`, "stop"],
  ['{"a":"cu', "length"],
  ["", "length"],
])("the arguments %j are invalid when the step ends by %s", async (args, finish) => {
  const { result, started } = await calling([piece(0, "x", "put", B), piece(1, "y", "get", args)], finish);
  expect(started).toEqual(["put", "get"]);
  expect(result.calls).toEqual([
    { tool: "put", input: { b: 2 } },
    { tool: "get", input: {}, invalid: expect.any(String) },
  ]);
});

test("a whole call in a stream that breaks off is not handed over", async () => {
  const { result, error } = await ask((request) => {
    request.delta({ tool_calls: [piece(0, "x", "get", A)] });
    request.response.end();
  });
  expect([result, error.code]).toEqual([undefined, "provider"]);
});
