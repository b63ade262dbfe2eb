import { expect, test } from "vitest";
import { useRig } from "../support/agent-rig.ts";
import { call, hang, say } from "../support/model-server.ts";

const rig = useRig("embedded");
const optionsIn = ({ body }) => [body.reasoning_effort, body.temperature, body.max_tokens];

test("a chat remembers its options until null clears one, and its title is written without them", async () => {
  const chat = rig.chat();
  await chat.send("One.", { effort: "off", temperature: 0, maxOutputTokens: 7 });
  const [effort, temperature, limit] = optionsIn(await chat.script.task.arrived());
  expect([effort, temperature, limit === 7]).toEqual([undefined, undefined, false]);
  await chat.send("Two.");
  await chat.send("Three.", { effort: null, maxOutputTokens: 8 });
  expect(chat.script.requests.map(optionsIn)).toEqual([
    ["none", 0, 7],
    ["none", 0, 7],
    [undefined, 0, 8],
  ]);
});

test("each request begins with all of the one before, across calls, Stops, a new day and a restart", async () => {
  const chat = rig.chat(
    call(["write", { times: 2, label: "a" }]),
    say("Done."),
    hang("Half"),
    call(["write", { mode: "hold", label: "b" }], ["write", { label: "c" }]),
    call(["publish", { label: "d" }]),
  );
  const timeZone = "Etc/GMT+12";
  await chat.send("One.", { timeZone });
  for (const reached of [(reader) => reader.sees("Half"), () => chat.saw("start b")]) {
    const reader = await chat.begin("Go on.", { timeZone });
    await reached(reader);
    await chat.commands.stop();
    await reader.end();
  }
  await chat.send("Publish.", { timeZone });
  await chat.send("Never mind.", { timeZone: "Pacific/Kiritimati" });
  chat.agent = rig.newAgent();
  await chat.send("Again.", { timeZone: "Pacific/Kiritimati" });

  const { requests } = chat.script;
  expect([requests.length, requests.at(-1).prompt]).toEqual([7, expect.stringContaining("Today is now")]);
  const sent = requests.map(({ body }) => JSON.stringify([body.tools, ...body.messages]).slice(0, -1));
  for (const [n, text] of sent.slice(1).entries()) expect(text.slice(0, sent[n].length)).toBe(sent[n]);
});
