import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { startTree } from "../../lib/tools/processes/process-tree.ts";
import { eventually } from "../support/mcp-lab.ts";
import { ended, isAlive, memoryDocuments, newLab, newToolbox, outputOf } from "./support.ts";

const DETACHES_A_CHILD = `
  console.log(require("child_process").spawn("sleep", ["60"], { detached: true, stdio: "ignore" }).pid);
  process.stdin.on("end", () => process.exit(0)).resume();`;

const history = (lab) => lab.events().map(({ event }) => event);

/** Behind a shell that stays in between, as `npx` does. */
const wrapped = ({ entry }) => ({
  ...entry,
  command: "sh",
  args: ["-c", '"$0" "$1"; :', entry.command, ...entry.args],
});

function listUntilStopped(toolbox, request = {}) {
  const controller = new AbortController();
  const listing = toolbox.list({ signal: controller.signal, ...request });
  return () => {
    controller.abort(new Error("Stopped"));
    return expect(listing).rejects.toThrow("Stopped");
  };
}

test("a server starts on first need, once, and after that the list costs nothing", async () => {
  const lab = newLab();
  const documents = memoryDocuments();
  const toolbox = newToolbox({ lab: lab.entry }, { documents, timing: { refreshMs: 600_000 } });
  expect(await toolbox.state("lab")).toMatchObject({ state: "idle" });
  await expect(toolbox.list({ signal: AbortSignal.abort() })).rejects.toThrow();
  expect(history(lab)).toEqual([]);
  const onWait = vi.fn();
  const [first] = await Promise.all([toolbox.list({ onWait }), toolbox.list()]);
  const reads = vi.spyOn(documents, "get");
  expect(await toolbox.list({ onWait })).toBe(first);
  expect(history(lab)).toEqual(["booted", "greeted", "listed"]);
  expect([onWait.mock.calls.length, reads.mock.calls.length]).toEqual([1, 0]);
});

describe("an abort during start-up", () => {
  test("while the client loads: nothing is spawned", async () => {
    const lab = newLab();
    const toolbox = newToolbox({ lab: lab.entry });
    const controller = new AbortController();
    await expect(toolbox.list({ signal: controller.signal, onWait: () => controller.abort() })).rejects.toThrow();
    await toolbox.close();
    expect(history(lab)).toEqual([]);
  });

  test("during the handshake: there is no discovery, and the process ends", async () => {
    const lab = newLab({ holdStart: true, linger: true });
    const toolbox = newToolbox({ lab: lab.entry });
    const stop = listUntilStopped(toolbox);
    const { pid } = await lab.saw("greeted");
    await stop();
    lab.release("start");
    await ended(pid);
    expect(history(lab)).toEqual(["booted", "greeted"]);
    expect(await toolbox.state("lab")).toMatchObject({ state: "idle", lastError: undefined });
    expect(await toolbox.names()).toContain("lab__write");
  });

  test("during discovery: the process ends", async () => {
    const lab = newLab({ holdList: true });
    const stop = listUntilStopped(newToolbox({ lab: lab.entry }));
    const { pid } = await lab.saw("listed");
    await stop();
    await ended(pid);
    expect(isAlive(pid)).toBe(false);
  });

  test("of one waiter: the other still gets the server", async () => {
    const lab = newLab({ holdStart: true });
    const toolbox = newToolbox({ lab: lab.entry });
    const stop = listUntilStopped(toolbox);
    const patient = toolbox.names();
    await lab.saw("greeted");
    await stop();
    lab.release("start");
    expect(await patient).toContain("lab__write");
    expect(history(lab)).toEqual(["booted", "greeted", "listed"]);
  });
});

test("a call that is about to run waits for its slow server", async () => {
  const slow = newLab({ holdStart: true });
  const toolbox = newToolbox({ slow: slow.entry }, { timing: { waitMs: 50 } });
  expect(await toolbox.list({ needed: ["ask_user"] })).not.toContainEqual(
    expect.objectContaining({ name: "slow__write" }),
  );
  const tools = await toolbox.list({ needed: ["slow__write"], onWait: () => slow.release("start") });
  expect(tools).toContainEqual(expect.objectContaining({ name: "slow__write" }));
});

test("a slow server holds up one list only, and joins when it is ready", async () => {
  const [slow, quick] = [newLab({ holdStart: true }), newLab()];
  const toolbox = newToolbox({ slow: slow.entry, quick: quick.entry }, { timing: { waitMs: 50 } });
  expect(await toolbox.names()).not.toContain("slow__write");
  await eventually("the quick one was offered", () => toolbox.tool("quick__write"));
  const onWait = vi.fn();
  await toolbox.list({ onWait });
  expect(onWait).not.toHaveBeenCalled();
  expect(await toolbox.state("slow")).toMatchObject({
    state: "starting",
    lastError: expect.stringContaining("not answered yet"),
  });
  slow.release("start");
  expect(await outputOf(await eventually("it was offered", () => toolbox.tool("slow__write")))).toBe("finished write");
});

test("a stuck server fails at its deadline, and is tried again without anyone's waiting", async () => {
  const toolbox = newToolbox({ stuck: { command: "sleep", args: [60] } }, { timing: { deadlineMs: 100, retryMs: 0 } });
  await toolbox.list();
  expect(await toolbox.state("stuck")).toMatchObject({ state: "failed", lastError: "It did not answer within 0.1 s." });
  const onWait = vi.fn();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await toolbox.list({ onWait });
  vi.useRealTimers();
  expect(onWait).not.toHaveBeenCalled();
  expect(await toolbox.state("stuck")).toMatchObject({ state: "starting" });
});

test("broken servers say why, without their secrets, and harm no other", async () => {
  const onError = vi.fn();
  const servers = {
    missing: { command: "no-such-program" },
    lost: { command: "sh", cwd: "/no/such/folder" },
    rude: { command: "sh", args: ["-c", 'echo hello; echo "bad key $KEY" >&2; exit 2'], env: { KEY: "sk-12345678" } },
    lab: newLab().entry,
  };
  const toolbox = newToolbox(servers, { onError });
  expect(await toolbox.names()).toContain("lab__write");
  await toolbox.list();
  expect((await toolbox.mcp.overview()).servers.map(({ state, lastError }) => [state, lastError])).toEqual([
    ["failed", 'The program "no-such-program" was not found. Install it, or give its full path.'],
    ["failed", "Its folder /no/such/folder does not exist."],
    ["failed", "It exited with code 2.\nbad key [hidden]"],
    ["ready", undefined],
  ]);
  expect(onError).toHaveBeenCalledTimes(3);
});

test("closing ends wrapped servers that ignore SIGTERM, ready or still starting", async () => {
  const labs = [newLab({ linger: true }), newLab({ linger: true, holdStart: true })];
  const toolbox = newToolbox({ ready: wrapped(labs[0]), starting: wrapped(labs[1]) });
  const listing = toolbox.list();
  const seen = [await labs[0].saw("listed"), await labs[1].saw("greeted")];
  await toolbox.close();
  await listing;
  await expect.poll(() => seen.map(({ pid }) => isAlive(pid))).toEqual([false, false]);
});

test("closing also ends what a server started in a session of its own, as browsers are", async () => {
  const tree = startTree(process.execPath, ["-e", DETACHES_A_CHILD], {});
  const [pid] = await once(tree.child.stdout, "data");
  expect(isAlive(Number(pid))).toBe(true);
  await tree.end(5000);
  expect(await tree.exited).toEqual({ code: 0, signal: null });
  expect(isAlive(Number(pid))).toBe(false);
});

test("a wrapped server that ignores SIGTERM does not outlive a kill -9 of the app", async () => {
  const lab = newLab({ linger: true });
  const { command, args, env } = wrapped(lab);
  const contents = `import { startTree } from "./process-tree.ts"; startTree(...${JSON.stringify([command, args, { env }])});`;
  const stdin = { contents, resolveDir: join(packageRoot, "lib/tools/processes") };
  const bundle = await build({ stdin, bundle: true, platform: "node", write: false });
  const app = spawn(process.execPath, ["-e", bundle.outputFiles[0].text]);
  onTestFinished(() => void app.kill());
  const { pid } = await lab.saw("booted");
  app.kill("SIGKILL");
  await once(app, "exit");
  await expect.poll(() => isAlive(pid)).toBe(false);
});
