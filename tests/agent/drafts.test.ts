import { describe, expect, test } from "vitest";
import { readPartialInput } from "../../lib/log/drafted-calls.ts";
import { endingOf, outcomesOf, Reader, useRig } from "../support/agent-rig.ts";
import { call, type ModelRequest } from "../support/model-server.ts";

const piece = (request: ModelRequest, args: string, name?: string, index = 0) =>
  request.delta({ tool_calls: [{ index, id: name && `call_${index}`, function: { name, arguments: args } }] });

test("every start of an input reads as a start of its text", () => {
  const content = 'Zoë said "hi"\n\t\\ 🙂 \0 end ';
  const json = JSON.stringify({ content, name: "a.md" });
  let longest = "";
  for (let end = 0; end <= json.length; end++) {
    if (!json.slice(0, end).isWellFormed()) continue;
    const { input, isWhole } = readPartialInput(json.slice(0, end));
    const text = String(input.content ?? "");
    expect([content.startsWith(text), text.startsWith(longest), isWhole]).toEqual([true, true, end === json.length]);
    expect(Object.keys(input).filter((key) => key !== "content" && key !== "name")).toEqual([]);
    longest = text;
  }
  expect(longest).toBe(content);
});

describe("a file's draft", () => {
  const rig = useRig("embedded");

  test("shows live, after a reload and to a watcher, and Stop keeps it", async () => {
    const chat = rig.chat((request) => {
      request.text("Here.");
      piece(request, '{"label":"r"}', "read");
      piece(request, '{"name":"essay.md","content":"One.\\n', "write_file", 1);
    });
    const reader = await chat.begin();
    await reader.sees("One.");
    piece(await chat.script.arrived(), "Two", undefined, 1);
    const input = { name: "essay.md", content: "One.\nTwo" };
    const watcher = new Reader(chat, (await chat.commands.watch())!);
    for (const shown of [() => reader.message, () => watcher.message, () => chat.last()])
      await expect.poll(async () => (await shown())?.parts.at(-1)).toMatchObject({ state: "input-streaming", input });

    await chat.commands.stop();
    expect(outcomesOf(await reader.end())).toEqual(["not-started", "not-started"]);
    await watcher.end();
    expect((await chat.last()).parts.slice(1)).toMatchObject([
      { text: "Here." },
      { toolName: "read" },
      { state: "output-error", input, toolMetadata: { cutOff: true } },
    ]);
    expect(await chat.files(rig.database)).toEqual({});
    const next = await chat.goesOn();
    expect(
      JSON.parse(next.body.messages.find(({ tool_calls }) => tool_calls).tool_calls[1].function.arguments),
    ).toEqual(input);
    expect(next.texts("tool")[1]).toContain("cut off");
  });

  test.each([
    ["completed: length", (request) => request.finish("length")],
    ["failed: provider", (request) => request.response.end()],
  ])("is kept when the run ends as %s", async (ending, end) => {
    const chat = rig.chat((request) => {
      piece(request, '{"content":"No name yet\\u00', "write_file");
      end(request);
    });
    expect(endingOf(await chat.send())).toBe(ending);
    expect((await chat.last()).parts.at(-1)).toMatchObject({
      input: { content: "No name yet" },
      toolMetadata: { cutOff: true },
    });
    await chat.goesOn();
  });

  test("keeps its place behind a call that has no arguments", async () => {
    const chat = rig.chat(call(["list_files", {}], ["write_file", { name: "a.md", content: "A" }]));
    await chat.send();
    expect((await chat.last()).parts.flatMap((part) => part.toolName ?? [])).toEqual(["list_files", "write_file"]);
  });

  test("becomes one call, also if the server sends a placeholder first and repeats the call last", async () => {
    const json = '{"name":"a.md","content":"Whole"}';
    const chat = rig.chat((request) => {
      piece(request, "{}", "write_file");
      piece(request, json.slice(0, 9));
      piece(request, json.slice(9));
      piece(request, json, "write_file");
      request.finish("tool_calls");
    });
    expect(outcomesOf(await chat.send())).toEqual(["done"]);
    expect(await chat.files(rig.database)).toEqual({ "a.md": "Whole" });
  });
});
