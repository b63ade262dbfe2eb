import { expect, test } from "vitest";
import { demoModel } from "../../lib/models/demo/model.ts";
import { replyTo } from "../../lib/models/demo/script.ts";
import { STORY } from "../../lib/models/demo/texts.ts";
import { assistant, step, tool, user } from "./stepping.ts";

const tools = ["demo_wait", "demo_send", "ask_user"].map((name) => tool(name));
const reply = (...prompt) => replyTo({ prompt, tools });
const REMINDER = "<system-reminder>The user stopped the tool.</system-reminder>";

test("it says what it is, and how to connect a real model", () => {
  expect(reply(user("Hello")).text).toMatch(/demo model.*\(\/settings\).*OPENAI_BASE_URL/s);
});

test.each([
  ["Show me a long tool call", ["demo_wait", "demo_wait", "demo_wait"]],
  ["A tool that needs Approval", ["demo_send"]],
  ["question", ["ask_user"]],
])("%j calls %j", (words, expected) => {
  expect(reply(user(words)).calls.map((call) => call.tool)).toEqual(expected);
});

test("Continue takes the slow answer up where it was stopped, each time, and acknowledges the Stop", () => {
  const prompt = [user("slow"), assistant(STORY.slice(0, 100)), user(REMINDER, "Continue")];
  const [acknowledgement] = reply(...prompt).text.split("\n\n");
  expect(acknowledgement).toMatch(/^You stopped [^<]*$/);
  const again = reply(...prompt, assistant(`${acknowledgement}\n\n${STORY.slice(100, 200)}`), user("Continue"));
  expect(again.text).toBe(STORY.slice(200).trimStart());
});

test("it titles a chat by its first words", () => {
  const prompt = [{ role: "system", content: "Write a title." }, user("User: A slow answer\n\nAssistant: This is")];
  expect(replyTo({ prompt, tools: [] }).text).toBe("A slow answer");
});

test("an abort ends it", async () => {
  const { reasoning, error } = await step(demoModel, [user("slow")], { on: (_, abort) => abort() });
  expect([reasoning, error]).toEqual(["A ", "stopped"]);
});

test("a scene goes on while its calls succeed, and Continue takes up those that did not", () => {
  const offered = ["write_file", "edit_file", "demo_notify"].map((name) => tool(name));
  const prompt = [user('<file name="menu.md"> <file name="sign.html"> <file name="letter.md"> slow', "Rename it")];
  const next = () => replyTo({ prompt, tools: offered });
  function answer(...types) {
    const calls = next().calls.map(({ tool, input }, at) => ({
      toolCallId: `${prompt.length}-${at}`,
      toolName: tool,
      input,
    }));
    const results = calls.map((call, at) => ({
      ...call,
      type: "tool-result",
      output: { type: types[at], value: "Said." },
    }));
    prompt.push(
      { role: "assistant", content: calls.map((call) => ({ ...call, type: "tool-call" })) },
      { role: "tool", content: results },
    );
  }
  answer("text", "error-text");
  expect(next()).toEqual({ text: expect.stringContaining("`edit_file`: Said.") });
  prompt.push(user("Continue."));
  expect(next().calls.map(({ input }) => input.name)).toEqual(["sign.html"]);
  answer("text");
  expect(next().calls[0].tool).toBe("demo_notify");
  expect(replyTo({ prompt: [user("undo")], tools: offered }).calls.map(({ tool }) => tool)).toEqual(
    Array(3).fill("write_file"),
  );
});
