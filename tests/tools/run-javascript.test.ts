import { expect, test, vi } from "vitest";
import { runJavascript } from "../../lib/tools/built-in/run-javascript.ts";
import { eventually } from "../support/mcp-lab.ts";
import { begin, memoryFiles, outputOf } from "./support.ts";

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

test("a script reads only the files that it asks for, and sees its own writes", async () => {
  const files = memoryFiles();
  await files.write("a.txt", "é\0😀");
  await files.write("b.bin", new Uint8Array([0, 255, 7]));
  const [read, bytes] = [vi.spyOn(files, "read"), vi.spyOn(files, "bytes")];
  const code = `
    files.write("c.txt", files.read("a.txt") + "!");
    files.write("d.bin", files.bytes("b.bin").subarray(1));
    [files.list().map(({ name }) => name).join(), files.read("c.txt").length, files.bytes("d.bin")]`;
  expect(await outputOf(runJavascript(), { code }, { files })).toBe(
    'Wrote c.txt (8 bytes).\nWrote d.bin (2 bytes).\nResult: ["a.txt,b.bin,c.txt,d.bin", 5, [255, 7]]',
  );
  expect([read.mock.calls, bytes.mock.calls]).toEqual([[["a.txt"]], [["b.bin"]]]);
  expect((await files.read("c.txt")).text).toBe("é\0😀!");
});

test.each([
  ["throw new Error('no')", /no/],
  ["files.read('gone.txt')", /no file named "gone.txt"/],
  ["files.write('b.json', {})", /JSON.stringify/],
  ["for (let n = 0; ; n++) files.write('file' + n, '')", /100 files/],
  ["files.write('b.bin', new Uint8Array(33 * 2 ** 20))", /32 MB/],
])("a script that fails with %s stores nothing", async (code, error) => {
  const call = begin(runJavascript(), { code: `files.write('a.txt', 'begun'); ${code}` });
  await expect(call.result).rejects.toThrow(error);
  expect(await call.files.list()).toEqual([]);
});

test("Stop ends a script that waits for a file", async () => {
  const list = vi.fn(() => new Promise(() => {}));
  const call = begin(runJavascript(), { code: "files.list()" }, { files: { list } });
  await expect.poll(() => list.mock.calls.length).toBe(1);
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
});
