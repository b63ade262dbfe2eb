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
