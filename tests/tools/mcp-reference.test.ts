// The protocol's own servers, over each transport that they have.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request as forward } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { eventually } from "../support/mcp-lab.ts";
import { begin, newToolbox, outputOf, serve, temporaryFolder } from "./support.ts";

const script = (name) => join(packageRoot, "node_modules/@modelcontextprotocol", name, "dist/index.js");
const LONG = "ref__trigger-long-running-operation";

/** It would listen on every interface, so it gets a socket file, behind a loopback door that asks for a key. */
async function everythingOver(transport) {
  const folder = temporaryFolder();
  const open = new Set();
  let socketPath = "";
  let child = null;
  async function restart() {
    if (child?.kill("SIGKILL")) await once(child, "exit");
    socketPath = join(folder, `${Date.now()}.sock`);
    child = spawn(process.execPath, [script("server-everything"), transport], {
      env: { PORT: socketPath },
      stdio: "ignore",
    });
    await eventually("it listened", () => existsSync(socketPath));
  }
  onTestFinished(() => void child.kill("SIGKILL"));
  await restart();
  const { url } = await serve((request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== "Bearer open-sesame")
      return response.writeHead(401).end(`Not ${headers.authorization}`);
    if (method === "POST") open.add(response.on("close", () => open.delete(response)));
    const upstream = forward({ socketPath, path: request.url, method, headers }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, response, () => {});
    });
    request.pipe(upstream.on("error", () => response.destroy()));
  });
  const entry = {
    url: `${url}/${transport === "sse" ? "sse" : "mcp"}`,
    headers: { Authorization: "Bearer open-sesame" },
  };
  return { entry, restart, open };
}

test.each(["stdio", "streamableHttp", "sse"])("server-everything over %s", async (transport) => {
  const overStdio = { command: process.execPath, args: [script("server-everything")] };
  const toolbox = newToolbox({ ref: transport === "stdio" ? overStdio : (await everythingOver(transport)).entry });
  const tool = (name) => eventually(`${name} was offered`, () => toolbox.tool(name));

  expect(await outputOf(await tool("ref__get-sum"), { a: 2, b: 3 })).toContain("is 5");
  expect((await tool("ref__get-sum")).check({ a: 2 })).toMatch(/required property "b"/);
  expect((await begin(await tool("ref__get-tiny-image")).result).files).toMatchObject([{ kind: "image" }]);
  expect(await outputOf(await tool("ref__get-resource-reference"))).toMatch(/demo:\/\/.*\nResource 1/);

  const long = begin(await tool(LONG), { duration: 60, steps: 600 });
  expect(await eventually("progress arrived", () => long.progress[0])).toMatchObject({ done: 1, total: 600 });
  long.stop();
  await expect(long.result).rejects.toThrow("Stopped");

  const asking = begin(await tool("ref__trigger-elicitation-request"));
  const question = await asking.question();
  expect(question.schema.required).toEqual(["name"]);
  question.answer({ name: "Quince" });
  expect((await asking.result).output).toContain("Name: Quince");
});

test("over HTTP, a wrong key is named, Stop frees the stream, and a restart repeats no call", async () => {
  const { entry, restart, open } = await everythingOver("streamableHttp");
  const toolbox = newToolbox({ ref: entry, locked: { ...entry, headers: { Authorization: "Bearer the-wrong-key" } } });
  const long = await toolbox.tool(LONG);
  expect(await toolbox.state("locked")).toMatchObject({
    state: "failed",
    transport: "http",
    lastError: 'It refused access (HTTP 401). Give it a valid key in "headers". Not Bearer [hidden]',
  });

  const stopped = begin(long, { duration: 60, steps: 600 });
  await eventually("it ran", () => stopped.progress[0]);
  stopped.stop();
  await expect.poll(() => open.size).toBe(0);

  const broken = begin(long, { duration: 60, steps: 600 });
  await eventually("it ran", () => broken.progress[0]);
  await restart();
  await expect(broken.result).rejects.toThrow("may have had effects");
  expect(await outputOf(await toolbox.tool("ref__echo"), { message: "back" })).toBe("Echo: back");
});

test("server-filesystem, through npx", async () => {
  const folder = temporaryFolder();
  const args = ["--no-install", "--offline", "mcp-server-filesystem", folder];
  const env = { npm_config_update_notifier: "false" };
  const toolbox = newToolbox({
    disk: { command: "npx", args, env, cwd: packageRoot, autoApprove: ["read_text_file"] },
  });
  const [write, read] = [await toolbox.tool("disk__write_file"), await toolbox.tool("disk__read_text_file")];
  expect([write, read]).toMatchObject([
    { needsApproval: true, readOnly: false },
    { needsApproval: false, readOnly: true },
  ]);
  const path = join(folder, "note.txt");
  await outputOf(write, { path, content: "café" });
  expect([readFileSync(path, "utf8"), await outputOf(read, { path })]).toEqual(["café", "café"]);
  await expect(outputOf(read, { path: join(folder, "absent") })).rejects.toThrow("ENOENT");
});
