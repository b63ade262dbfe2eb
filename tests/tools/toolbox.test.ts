import fc from "fast-check";
import { expect, test } from "vitest";
import { defineTool } from "../../lib/tools/define-tool.ts";
import { isValidName, mcpToolName } from "../../lib/tools/names.ts";
import { begin, newToolbox, outputOf } from "./support.ts";

const FOR_EVERYONE = "ask_user run_javascript fetch_url list_files read_file write_file edit_file".split(" ");

test("the shell needs its setting and an administrator, and the demo's tools need the demo", async () => {
  const withShell = newToolbox({}, { settings: { shell: true } });
  expect(await newToolbox().names()).toEqual(FOR_EVERYONE);
  expect(await withShell.names()).toEqual([...FOR_EVERYONE, "shell"]);
  expect(await withShell.names({ admin: false })).toEqual(FOR_EVERYONE);
  expect(await withShell.names({ admin: false, demo: true })).toEqual([
    ...FOR_EVERYONE,
    "demo_wait",
    "demo_send",
    "demo_notify",
  ]);
  const needApproval = (await withShell.list({ demo: true })).filter((tool) => tool.needsApproval);
  expect(needApproval.map(({ name }) => name)).toEqual(["fetch_url", "shell", "demo_send"]);
});

test("ask_user checks its input and becomes a question", async () => {
  const tool = await newToolbox().tool("ask_user");
  expect(tool.question({ question: "Tea?", options: ["Yes"] })).toEqual({ message: "Tea?", options: ["Yes"] });
  expect(tool.check({ question: 5 })).toMatch(/expected string.*question/s);
});

test("demo_wait reports progress and stops", async () => {
  const call = begin(await newToolbox().tool("demo_wait", { demo: true }), { seconds: 600 });
  expect(call.progress).toMatchObject([{ done: 0, total: 600 }]);
  call.stop();
  await expect(call.result).rejects.toThrow(/abort/);
});

test("a program's tool takes JSON Schema, gives JSON, and replaces a built-in one of its name", async () => {
  const definition = {
    name: "fetch_url",
    description: "Mine.",
    input: { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
    execute: ({ n }) => ({ at: new Date(n), gone: undefined }),
  };
  const toolbox = newToolbox({}, { tools: [defineTool(definition)] });
  const tool = await toolbox.tool("fetch_url");
  expect(await toolbox.names()).toEqual(FOR_EVERYONE);
  expect(tool.check({})).toMatch(/required property "n"/);
  expect(await outputOf(tool, { n: 0 })).toStrictEqual({ at: "1970-01-01T00:00:00.000Z" });
  expect(() => defineTool({ ...definition, name: "my tool" })).toThrow('"my tool" cannot name a tool');
});

test("MCP tools' names do not change between releases", () => {
  expect(mcpToolName("github", "get_issue")).toBe("github__get_issue");
  expect(mcpToolName("Mon café (2)", "files.list all")).toMatchInlineSnapshot(`"Mon_cafe_2__files_list_all_5f07cd37"`);
});

test("MCP tools' names are valid and apart, whatever servers and tools are called", () => {
  const name = fc.string({
    unit: fc.constantFrom("a", "_", "_", "-", ".", " ", "1", "日", "x".repeat(40)),
    maxLength: 4,
  });
  const pairs = fc.sample(fc.tuple(name, name), { seed: 1, numRuns: 20_000 });
  const names = new Set(pairs.map(([server, tool]) => mcpToolName(server, tool)));
  expect(names.size).toBe(new Set(pairs.map((pair) => JSON.stringify(pair))).size);
  expect([...names].filter((offered) => !isValidName(offered))).toEqual([]);
});
