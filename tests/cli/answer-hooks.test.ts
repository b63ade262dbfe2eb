import { expect, test } from "vitest";
import { answerHooks } from "../../lib/cli/answer-hooks.ts";

test("an approval spells out each character that a terminal would obey or hide", async () => {
  const input = { "to\u200b": "a\u001b[;m\u009b\r\u202e\u00a0\u{e0041} é" };
  let prompt = "";
  await answerHooks([{ id: "c", tool: "send", hook: { kind: "approval" } }], new Map([["c", input]]), async (shown) => {
    prompt = shown;
    return "n";
  });
  expect(prompt).toContain(String.raw`send {"to\u200b":"a\u001b[;m\u009b\r\u202e\u00a0\u{e0041} é"}`);
});
