import { expect, test } from "vitest";
import { runJavascript } from "../../lib/tools/built-in/run-javascript.ts";
import { eventually } from "../support/mcp-lab.ts";
import { begin, outputOf } from "./support.ts";

const threads = [];
process.on("worker", (worker) => threads.push(worker));

const run = (code, limits) => outputOf(runJavascript(limits), { code });

test.each([
  ["console.log('a', 1, { b: [2n] }); 6 * 7", 'a 1 {"b": [2n]}\nResult: 42'],
  ["const n = await Promise.resolve(2); console.error(n)", "2"],
  ["console.log('once'); return new Map([['k', new Set([NaN])]])", 'once\nResult: Map {"k" => Set {NaN}}'],
  ["(async () => { const o = {}; o.o = o; return o })()", 'Result: {"o": [Circular]}'],
  ["const depth = (n) => (n ? 1 + depth(n - 1) : 0); depth(5000)", "Result: 5000"],
  [
    "console.log.constructor('return [typeof process, typeof require, typeof fetch, typeof std].join()')()",
    "Result: undefined,undefined,undefined,undefined",
  ],
])("%s", async (code, output) => {
  expect(await run(code)).toBe(output);
});

test.each([
  ["console.log('before');\nnull.x", /^before\nTypeError.*\n.*script.js:2/],
  ["1 +", /SyntaxError/],
  ["await import('node:fs')", /could not load module/],
  ["await new Promise(() => {})", /nothing will settle/],
  ["(function again() { again() })()", /stack overflow/],
  ["const all = []; for (;;) all.push(new Uint8Array(1e6))", /out of memory \(128 MB\)/],
  ["const all = []; for (;;) all.push({ text: 'x'.repeat(200) })", /out of memory \(128 MB\)/],
])("%s is an error", async (code, message) => {
  await expect(run(code)).rejects.toThrow(message);
});

test("output has a limit", async () => {
  const output = await run("for (let i = 0; i < 20000; i++) console.log('0123456789'); 'z'.repeat(1e6)");
  expect(output.match(/Cut off after 40000/g)).toHaveLength(2);
  expect(output.length).toBeLessThan(80_200);
});

test("time has a limit", async () => {
  const limits = { seconds: 0.5, megabytes: 32, characters: 100 };
  await expect(run("for (;;) {}", limits)).rejects.toThrow("The script was ended after 0.5 s.");
});

test("an endless script streams its output, and its thread does not survive Stop", async () => {
  const call = begin(runJavascript(), { code: "console.log('looping'); /(a+)+$/.test('a'.repeat(99) + 'b')" });
  await eventually("it printed", () => call.printed === "looping\n");
  const before = threads.filter(({ threadId }) => threadId === -1).length;
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
  await expect.poll(() => threads.filter(({ threadId }) => threadId === -1).length).toBeGreaterThan(before);
});
