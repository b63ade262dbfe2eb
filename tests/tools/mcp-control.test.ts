import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mcpToolName, serversOfTool } from "../../lib/tools/names.ts";
import { ended, memoryDocuments, newLab, newToolbox, outputOf } from "./support.ts";

const signal = new AbortController().signal;
const json = (mcpServers) => JSON.stringify({ mcpServers });

test("an added server is stored sealed, and it and its switch reach another replica", async () => {
  const lab = newLab();
  const documents = memoryDocuments();
  const here = newToolbox({}, { documents });
  const there = newToolbox({}, { documents, timing: { refreshMs: 20 } });
  await there.list();
  expect(await here.mcp.add(json({ lab: lab.entry }))).toEqual(["lab"]);
  expect(documents.rows.get("mcp")).not.toContain("MCP_LAB");
  await expect.poll(() => there.names()).toContain("lab__write");
  await here.mcp.setEnabled("lab", false);
  await ended((await lab.saw("booted")).pid);
  expect(await there.names()).not.toContain("lab__write");
  expect(await there.state("lab")).toMatchObject({ state: "off", source: "settings" });
  await here.mcp.remove("lab");
  expect(await there.mcp.overview()).toEqual({ servers: [], problems: [] });
});

test("start shows a server's tools, and a second start replaces its process", async () => {
  const lab = newLab({ tools: ["write", "publish"] });
  const toolbox = newToolbox({ lab: { ...lab.entry, disabled: true } });
  await expect(toolbox.mcp.start("lab", signal)).rejects.toMatchObject({ code: "conflict" });
  await toolbox.mcp.setEnabled("lab", true);
  await toolbox.mcp.start("lab", signal);
  expect((await toolbox.state("lab")).tools).toEqual([
    { name: "write", description: "The lab's write tool.", autoApproved: true, enabled: true },
    { name: "publish", description: "The lab's publish tool.", autoApproved: false, enabled: true },
  ]);
  await toolbox.mcp.start("lab", signal);
  await ended((await lab.saw("booted")).pid);
  expect(await toolbox.state("lab")).toMatchObject({ state: "ready" });
});

test("a tool whose server was switched off meanwhile makes no call", async () => {
  const lab = newLab();
  const toolbox = newToolbox({ lab: lab.entry });
  const write = await toolbox.tool("lab__write");
  await toolbox.mcp.setEnabled("lab", false);
  await expect(outputOf(write)).rejects.toThrow("the call was not made");
  expect(lab.calls()).toEqual([]);
});

test("a refused change stores nothing, and changes made at once all count", async () => {
  const documents = memoryDocuments();
  const { mcp } = newToolbox({ filed: { command: "x" } }, { documents });
  const good = { command: "x" };
  await expect(mcp.add(json({ good, bad: {} }))).rejects.toMatchObject({ code: "malformed" });
  await expect(mcp.add(" ")).rejects.toMatchObject({ code: "malformed" });
  await expect(mcp.add(json({ good, filed: good }))).rejects.toMatchObject({ code: "conflict" });
  await expect(mcp.remove("filed")).rejects.toMatchObject({ code: "conflict" });
  await expect(mcp.setEnabled("nobody", true)).rejects.toMatchObject({ code: "not-found" });
  expect(await documents.get("mcp")).not.toHaveProperty("added.0");
  await Promise.all([mcp.add(json({ a: good })), mcp.add(json({ b: good }))]);
  expect((await mcp.overview()).servers.map(({ name }) => name)).toEqual(["a", "b", "filed"]);
});

test("a faulty entry or file is reported once, and stops nothing", async () => {
  const troubles = [];
  const toolbox = newToolbox({ bad: {}, lab: newLab().entry }, { onError: ({ message }) => troubles.push(message) });
  const tools = await toolbox.list();
  writeFileSync(toolbox.file, "{ oops");
  await toolbox.mcp.overview();
  const { servers, problems } = await toolbox.mcp.overview();
  expect(problems).toEqual([expect.stringContaining("Line 1"), expect.stringContaining('Server "bad"')]);
  expect(troubles).toEqual(problems.toReversed());
  expect(servers).toMatchObject([{ name: "lab", state: "ready" }]);
  expect(await toolbox.list()).toBe(tools);
});

test("a server that can no longer be unsealed says so, and can be removed", async () => {
  const toolbox = newToolbox({}, { unseal: () => undefined });
  await toolbox.mcp.add(json({ old: { command: "x" } }));
  expect(await toolbox.state("old")).toMatchObject({
    state: "failed",
    lastError: expect.stringMatching(/AUTH_SECRET/),
  });
  await toolbox.mcp.remove("old");
  expect(await toolbox.state("old")).toBeUndefined();
});

test("a tool's switch overrides disabledTools, restarts nothing, and stops a call that was already written", async () => {
  const lab = newLab({ tools: ["write", "read"] });
  const toolbox = newToolbox({ lab: { ...lab.entry, disabledTools: ["read"] } });
  const offered = async () => (await toolbox.names()).filter((name) => name.startsWith("lab__"));
  expect(await offered()).toEqual(["lab__write"]);
  const write = await toolbox.tool("lab__write");
  await toolbox.mcp.setToolsEnabled("lab", { read: true });
  await toolbox.mcp.setToolsEnabled("lab", { write: false });
  expect(await offered()).toEqual(["lab__read"]);
  expect((await toolbox.state("lab")).tools).toMatchObject([{ enabled: false }, { enabled: true }]);
  await expect(outputOf(write)).rejects.toThrow("switched off");
  expect(lab.events().map(({ event }) => event)).toEqual(["booted", "greeted", "listed"]);
});

test.each([
  { command: "npx", args: ["-y", "pkg", "/srv/notes", "--key", "/SECRET", "--token=SECRET", "pg://u:SECRET@h"] },
  { command: "run pkg --key SECRET SECRET", env: { KEY: "SECRET" }, oauth: { clientSecret: "SECRET" } },
  { url: "https://mcp.test/s/SECRET/mcp?key=SECRET", headers: { Authorization: "Bearer SECRET" } },
  { url: "https://me:SECRET@mcp.test/mcp" },
])("an edit shows no secret and keeps each: %j", async (entry) => {
  const documents = memoryDocuments();
  const { mcp } = newToolbox({}, { documents, seal: String, unseal: String });
  await mcp.add(json({ shop: entry }));
  const draft = await mcp.draft("shop");
  expect(draft.json).not.toContain("SECRET");
  const edited = { ...JSON.parse(draft.json).mcpServers.shop, autoApprove: ["look"] };
  const save = (servers) => mcp.edit("shop", { ...draft, json: json(servers) });
  await expect(save({ other: edited })).rejects.toThrow('named "shop"');
  await expect(save({ shop: { ...edited, cwd: "[hidden 99]" } })).rejects.toThrow("stands for no saved value");
  await save({ shop: edited });
  expect(JSON.parse((await documents.get("mcp")).added[0].sealed)).toEqual({ ...entry, autoApprove: ["look"] });
  await expect(save({ shop: edited })).rejects.toThrow("changed meanwhile");
});

test("grants are taken back once when a name passes to another server, and only then", async () => {
  let grants = ["shop__buy", "shop2__buy", "shell"];
  const revokeGrants = async (matches) => {
    grants = grants.filter((tool) => !matches(tool));
  };
  const shared = { documents: memoryDocuments(), revokeGrants };
  const [here, lagging] = [1, 2].map(() => newToolbox({ shop: { command: "first" } }, shared));
  await lagging.mcp.overview();
  writeFileSync(here.file, json({ shop: { command: "first", env: { KEY: "renewed" }, autoApprove: ["look"] } }));
  expect([await here.isReplaced("shop__buy"), grants.length]).toEqual([false, 3]);

  writeFileSync(here.file, json({}));
  await here.mcp.overview();
  writeFileSync(here.file, json({ shop: { command: "second" } }));
  expect([await here.isReplaced("shop__buy"), grants]).toEqual([true, ["shop2__buy", "shell"]]);

  grants.push("shop__buy");
  await lagging.mcp.overview();
  expect([await here.isReplaced("shop__buy", 1), grants.length]).toEqual([false, 3]);
});

test("a tool's name leads back to its server, also among servers whose names are alike", () => {
  const servers = ["a", "a__b", "a b", "笔记", "日历"];
  for (const server of servers) expect(serversOfTool(mcpToolName(server, "add_note"), servers)).toEqual([server]);
  expect(serversOfTool(mcpToolName("笔记", "添加"), servers)).toEqual(["笔记", "日历"]);
  expect(serversOfTool("fetch_url", servers)).toEqual([]);
});
