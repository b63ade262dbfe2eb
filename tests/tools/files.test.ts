import { expect, test } from "vitest";
import { fileTools } from "../../lib/tools/built-in/files.ts";
import { begin, memoryFiles } from "./support.ts";

function chat() {
  const files = memoryFiles();
  const tool = (name) => fileTools.find((other) => other.name === name);
  const call = (name, input) => begin(tool(name), input, { files }).result;
  return { files, call, text: async (name) => (await files.read(name)).text };
}

test("a written file is listed, can be read, and is shown on its call", async () => {
  const { call } = chat();
  expect((await call("write_file", { name: "a.md", content: "café" })).files).toMatchObject([{ name: "a.md" }]);
  expect((await call("list_files", {})).output).toBe("a.md (text/plain, 5 bytes)");
  expect(await call("read_file", { name: "a.md" })).toEqual({ output: "café" });
  await expect(call("read_file", { name: "b.md" })).rejects.toThrow('no file named "b.md". It has: a.md.');
});

test("a long file comes in parts that join up, and no character is split", async () => {
  const { files, call } = chat();
  const text = `x${"😀".repeat(30_000)}`;
  await files.write("long", text);
  const [, first, offset] = (await call("read_file", { name: "long" })).output.match(/^(.*)\n\n.*offset (\d+)/);
  expect(first.isWellFormed()).toBe(true);
  expect(first + (await call("read_file", { name: "long", offset: Number(offset) })).output).toBe(text);
});

test("an image is handed to the model, and cannot be edited", async () => {
  const { files, call } = chat();
  const image = await files.write("dot.png", new Uint8Array(4));
  expect((await call("read_file", { name: "dot.png" })).files).toEqual([image]);
  await expect(call("edit_file", { name: "dot.png", old_text: "a", new_text: "b" })).rejects.toThrow("not a text file");
});

test("an edit is literal, has to be unambiguous, and keeps the file's line endings", async () => {
  const { files, call, text } = chat();
  await files.write("f", "a.\r\nb\r\nb\r\n");
  const edit = (old_text, new_text, more) => call("edit_file", { name: "f", old_text, new_text, ...more });
  await expect(edit("b", "c")).rejects.toThrow("occurs 2 times");
  await expect(edit("z", "c")).rejects.toThrow("does not occur");
  await edit("a.\nb", "$&\nb");
  await edit("b", "c", { replace_all: true });
  expect(await text("f")).toBe("$&\r\nc\r\nc\r\n");
});
