// Tools inside real runs, with the real database behind their files.
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { openAgent } from "../../lib/library/index.ts";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { newDataDir } from "../support/database.ts";
import { eventually, labTool, openMcpLab } from "../support/mcp-lab.ts";
import { call, listenOnLoopback, startModelServer, textOf } from "../support/model-server.ts";

const dataDir = await newDataDir();
const reports = join(dataDir, "reports");
mkdirSync(reports);
const service = await listenOnLoopback((request, response) => {
  response.write("month,total\n");
  if (request.url === "/2030.csv") response.end();
});

const example = join(dataDir, "example.mjs");
writeFileSync(example, readFileSync(join(packageRoot, "docs/tools.md"), "utf8").match(/```js\n(.*?)```/s)[1]);
const { saveReport } = await import(example);

const lab = openMcpLab();
const model = await startModelServer();
const agent = await openAgent({
  dataDir,
  env: { ...model.env, SAYWHEN_MCP_CONFIG: lab.configFile },
  tools: { save_report: saveReport(service.origin, reports) },
});

afterAll(async () => {
  await agent.close();
  await Promise.all([model.close(), service.close()]);
  lab.close();
  rmSync(dataDir, { recursive: true });
});

const outcomes = (receipt) => receipt.calls.map(({ outcome }) => outcome);
const lastMessages = (script) => script.requests.at(-1).body.messages;
const results = (script) => lastMessages(script).flatMap((message) => (message.role === "tool" ? textOf(message) : []));

test("the manual's tool cleans up after Stop, and saves its report otherwise", async () => {
  const script = model.script(call(["save_report", { year: 2029 }]), call(["save_report", { year: 2030 }]));
  const chat = agent.chat();
  const stopped = expect(chat.prompt(script.tag)).rejects.toMatchObject({ name: "AbortError" });
  const [, response] = await once(service.server, "request");
  const closed = once(response, "close");
  await eventually("there was a draft", () => readdirSync(reports).length);
  expect(outcomes(await chat.abort())).toEqual(["interrupted"]);
  await Promise.all([stopped, closed]);
  await expect.poll(() => readdirSync(reports)).toEqual([]);

  expect(outcomes(await chat.prompt("Next year's, then."))).toEqual(["done"]);
  expect(readdirSync(reports)).toEqual(["2030.csv"]);
});

test("an attachment can be edited, and no other chat sees it", async () => {
  const edit = ["edit_file", { name: "list.txt", old_text: "tea", new_text: "coffee" }];
  const script = model.script(call(edit, ["read_file", { name: "list.txt" }], ["list_files", {}]));
  await agent.chat().prompt(script.tag, { files: [new File(["buy tea"], "list.txt")] });
  expect(results(script)).toEqual([
    "Replaced 1 passage in list.txt.",
    "buy coffee",
    expect.stringMatching(/^list.txt \(text\/plain, 10 bytes\)$/),
  ]);
  const other = model.script(call(["read_file", { name: "list.txt" }]));
  expect(outcomes(await agent.chat().prompt(other.tag))).toEqual(["error"]);
});

test("an MCP server's image reaches the model, and its question a person", async () => {
  await eventually("the lab's tools were offered", async () => {
    const script = model.script();
    await agent.chat().prompt(script.tag);
    return JSON.stringify(script.requests[0].body.tools).includes(labTool("ask"));
  });
  const script = model.script(call([labTool("image"), {}], [labTool("ask"), {}]));
  const chat = agent.chat();
  const blocked = await chat.prompt(script.tag);
  expect(blocked.calls[1].hook).toMatchObject({ kind: "question", message: "Which colour?" });
  expect(outcomes(await chat.answer(blocked.calls[1].id, { output: { colour: "teal" } }))).toEqual(["done", "done"]);
  expect(results(script)[1]).toContain("teal");
  const asking = (await chat.messages()).at(-1).parts.find((part) => part.toolName === labTool("ask"));
  expect(asking.toolMetadata.questions).toMatchObject([{ message: "Which colour?", answer: { colour: "teal" } }]);
  expect(JSON.stringify(lastMessages(script))).toContain("data:image/png;base64,");
});
