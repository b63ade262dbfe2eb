import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { version } from "../../package.json";
import { docxOf, heading } from "../files/samples.ts";
import { appForFile, expectEnding, textIn } from "../server/support.ts";
import { searchFor, startEngine } from "../sources/engine.ts";
import { SAYWHEN } from "../support/app.ts";
import { labTool } from "../support/mcp-lab.ts";
import { call, count, hang, refuse, say, silence } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";

const engine = await startEngine();
afterAll(engine.close);
const running = appForFile(() => ({ SAYWHEN_SEARCH_URL: engine.origin }));
const saywhen = (...args: string[]) =>
  runProgram([process.execPath, SAYWHEN, ...args], { env: { SAYWHEN_URL: running.app.url } });

/** util-linux's `script` gives the command a terminal. */
function onTerminal(command: string) {
  const env = { SAYWHEN_URL: running.app.url, NODE: process.execPath, SAYWHEN };
  return runProgram(["script", "--quiet", "--return", "--command", command, "/dev/null"], { env });
}
const hasTerminal = process.platform === "linux";

test("it prints the answer and nothing else", async () => {
  const { tag } = running.model.script(say("Two ", "\u2028words"));
  expect(await saywhen("ask", tag).ended).toEqual({ code: 0, stdout: "Two \u2028words\n", stderr: "" });
});

test("the sources that an answer cites follow it, on standard error", async () => {
  const { tag } = running.model.script(call(searchFor("tides moon")), say("Full [2] [9]."));
  const { stdout, stderr } = await saywhen("ask", tag).ended;
  expect(stdout).toBe("Full [2] [9].\n");
  expect(stderr.split("\n").slice(1)).toEqual([`[2] On moon (${engine.origin}/moon)`, ""]);
});

test("it passes on an effort and a temperature, and names a flag that is out of range", async () => {
  const script = running.model.script(say("Fine."));
  await saywhen("ask", "--effort", "low", "--temperature", "0", "--max-output-tokens", "default", script.tag).ended;
  expect(script.requests[0].body).toMatchObject({ reasoning_effort: "low", temperature: 0 });
  const { code, stderr } = await saywhen("ask", "--temperature", "3", script.tag).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining("--temperature")]);
});

test("--file attaches a document, and names one that is missing", async () => {
  const folder = mkdtempSync(join(tmpdir(), "saywhen-ask-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "tides.docx"), docxOf(heading("Tides")));
  const script = running.model.script(say("Read."));
  await saywhen("ask", "--file", join(folder, "tides.docx"), script.tag).ended;
  expect(script.requests[0].prompt).toContain('<file name="tides.docx">\n# Tides\n</file>');
  const { code, stderr } = await saywhen("ask", "--file", join(folder, "gone.docx"), script.tag).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining("gone.docx")]);
});

test("an empty reply is said to be empty", async () => {
  const { tag } = running.model.script(say());
  expect(await saywhen("ask", tag).ended).toEqual({ code: 0, stdout: "", stderr: "The model's reply was empty.\n" });
});

test("piped input follows the text, also from a Windows file, and --json has the whole message", async () => {
  const script = running.model.script(say("Read."));
  const { child, ended } = saywhen("ask", "--json", "--chat", script.tag, script.tag);
  child.stdin.end(Buffer.from("\ufeffCosts 5 €", "utf16le"));
  const message = JSON.parse((await ended).stdout);
  expect(message).toMatchObject({ chatId: script.tag, metadata: { status: "completed" } });
  expect(textIn(message)).toBe("Read.");
  expect((await script.arrived(0)).texts("user")).toEqual([`${script.tag}\n\nCosts 5 €`]);
});

test("SIGINT ends the run as the user's, and the receipt is shown", async () => {
  const { tag } = running.model.script(call([labTool("write"), { label: "cli", hold: true }], [labTool("write"), {}]));
  const { child, ended } = saywhen("ask", tag);
  await running.lab.saw("started", "cli");
  child.kill("SIGINT");
  const { code, stderr } = await ended;
  expect(code).toBe(130);
  expect(stderr).toMatch(/cancelled: user · \w+ interrupted, it may have had effects · \w+ never started/);
});

test("when its reader leaves, the run stops", async () => {
  const { tag } = running.model.script(count());
  const { child } = saywhen("ask", "--chat", tag, tag);
  child.stdout.once("data", () => child.stdout.destroy());
  await expectEnding(running.app, tag, "cancelled", "disconnected");
});

test("each other ending has its exit code and its reason", async () => {
  const endings = await Promise.all([
    saywhen("ask", running.model.script(refuse(401, "Wrong key")).tag).ended,
    saywhen("ask", "--colour", "Hello").ended,
    saywhen("ask", running.model.script(call([labTool("publish"), {}])).tag).ended,
    saywhen("ask", "--timeout", "0.2", running.model.script(silence).tag).ended,
  ]);
  expect(endings.map(({ code }) => code)).toEqual([1, 2, 3, 4]);
  const reasons = [/Wrong key/, /--colour/, /blocked · \w+ waiting/, /cancelled: timeout/];
  expect(endings.map(({ stderr }) => stderr)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});

test("--help, --version and an unknown command", async () => {
  expect((await saywhen("ask", "--help").ended).stdout).toContain("--json");
  expect((await saywhen("--version").ended).stdout).toBe(`${version}\n`);
  expect(await saywhen("toString").ended).toMatchObject({ code: 2 });
});

test.runIf(hasTerminal)(
  "on a terminal it asks, even with piped input, and obeys no escape of the model's",
  async () => {
    const calls = call(
      [labTool("publish"), { label: "typed" }],
      ["ask_user", { question: "Tea?", options: ["A", "B"] }],
    );
    const script = running.model.script(calls, say("Done\u001b[2J."));
    const { child, printed, ended } = onTerminal(`echo ${script.tag} | "$NODE" "$SAYWHEN" ask`);
    await expect.poll(() => printed.stdout).toMatch(/Allow \w+ \{"label":"typed"\}\?/);
    child.stdin.write("y\n2\n");
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Done[2J.") });
    expect((await script.arrived(1)).texts("tool")).toEqual(["finished typed", expect.stringContaining("B")]);
  },
);

test.runIf(hasTerminal)("Ctrl-C at an approval stops the blocked run", async () => {
  const { tag } = running.model.script(call([labTool("publish"), {}]));
  const { child, printed, ended } = onTerminal(`exec "$NODE" "$SAYWHEN" ask --chat ${tag} ${tag}`);
  await expect.poll(() => printed.stdout).toContain("Allow");
  child.stdin.write("\u0003");
  expect((await ended).code).toBe(130);
  await expectEnding(running.app, tag, "cancelled", "user");
});

test("a server that dies or is gone is said to be", async () => {
  onTestFinished(async () => void (await running.app.start()));
  const { printed, ended } = saywhen("ask", running.model.script(hang("Half")).tag);
  await expect.poll(() => printed.stdout).toBe("Half");
  await running.app.crash();
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining("ended before the answer did") });
  expect(await saywhen("ask", "Hello").ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing answers"),
  });
});
