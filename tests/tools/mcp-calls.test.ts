import { expect, test, vi } from "vitest";
import { eventually } from "../support/mcp-lab.ts";
import { begin, newLab, newToolbox, outputOf } from "./support.ts";

function setUp(entry = {}) {
  const lab = newLab();
  return { lab, toolbox: newToolbox({ lab: { ...lab.entry, ...entry } }) };
}

test("a server's tools are offered with their descriptions, hints and approvals", async () => {
  const { toolbox } = setUp();
  expect(await toolbox.tool("lab__read")).toMatchObject({ readOnly: true, needsApproval: false });
  const publish = await toolbox.tool("lab__publish");
  expect(publish).toMatchObject({ description: "The lab's publish tool.", readOnly: false, needsApproval: true });
  expect(publish.check({ label: 5 })).toMatch(/label.*string/);
  expect(await outputOf(publish, { label: "a" })).toBe("finished a");
  await expect(outputOf(await toolbox.tool("lab__fail"), { text: "No such row." })).rejects.toThrow("No such row.");
});

test("Stop reaches the server, and leaves another chat's call alone", async () => {
  const { lab, toolbox } = setUp();
  const write = await toolbox.tool("lab__write");
  const stopped = begin(write, { label: "a", hold: true });
  const other = begin(write, { label: "b", hold: true }, { chatId: "other" });
  await lab.saw("started", "b");
  stopped.stop();
  await expect(stopped.result).rejects.toThrow("Stopped");
  await lab.saw("cancelled", "a");
  lab.release("a");
  lab.release("b");
  await other.result;
  expect(lab.calls()).toEqual(["started a", "started b", "cancelled a", "effect b"]);
  expect(new Set(lab.events().map(({ pid }) => pid)).size).toBe(1);
});

test("progress arrives while the call runs, and an hour does not time it out", async () => {
  const { lab, toolbox } = setUp();
  const tool = await toolbox.tool("lab__progress");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const call = begin(tool, { hold: true });
  await eventually("progress arrived", () => call.progress[0]);
  vi.advanceTimersByTime(3_600_000);
  vi.useRealTimers();
  expect(call.progress).toEqual([{ done: 1, total: 2, message: "Halfway" }]);
  lab.release("progress");
  expect(await call.result).toEqual({ output: "finished progress" });
});

test("an image becomes a file of the chat, and one that cannot be stored fails no call", async () => {
  const image = await setUp().toolbox.tool("lab__image");
  const call = begin(image);
  const { output, files } = await call.result;
  expect(output).toBe(`A dot.\n[Saved as ${files[0].name}]`);
  expect((await call.files.read(files[0].name)).data.toString("latin1", 1, 4)).toBe("PNG");
  const full = { list: async () => [], write: () => Promise.reject(new Error("Too large.")) };
  expect(await outputOf(image, {}, { files: full })).toMatch(/^A dot.\n.*left out: Too large/);
});

test("after a server's crash the following call restarts it, and the broken call is not sent again", async () => {
  const { lab, toolbox } = setUp();
  const before = await toolbox.list();
  await expect(outputOf(await toolbox.tool("lab__crash"))).rejects.toThrow(/may have had effects.*code 3/);
  expect(await toolbox.state("lab")).toMatchObject({ state: "failed", lastError: "It exited with code 3." });
  await outputOf(await toolbox.tool("lab__write"));
  expect(lab.calls()).toEqual(["started crash", "started write", "effect write"]);
  expect(await toolbox.state("lab")).toMatchObject({ state: "ready", lastError: undefined });
  expect(await toolbox.list()).toBe(before);
});

test("a result of 12 MB arrives whole", async () => {
  const write = await setUp().toolbox.tool("lab__write");
  expect((await outputOf(write, { text: "é", times: 6_000_000 })).length).toBe(6_000_000);
});

test("a tool that the server adds later is offered", async () => {
  const { toolbox } = setUp();
  await outputOf(await toolbox.tool("lab__learn"), { text: "juggle" });
  expect(await outputOf(await eventually("it was offered", () => toolbox.tool("lab__juggle")))).toBe("finished juggle");
});

test("a server gets its own variables and none of the app's secrets", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-not-for-tools");
  const environment = JSON.parse(await outputOf(await setUp().toolbox.tool("lab__environment")));
  vi.unstubAllEnvs();
  expect(environment).toHaveProperty("MCP_LAB_RECORD");
  expect(environment).toHaveProperty("PATH");
  expect(environment).not.toHaveProperty("OPENAI_API_KEY");
});
