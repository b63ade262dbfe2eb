import { expect, test } from "vitest";
import { useTeam } from "../spending/support.ts";
import { call, hang, say } from "../support/model-server.ts";

const team = useTeam("embedded");

test("a stopped tree is in the Markdown export, and comes back whole from the JSON one, with its Undo", async () => {
  const [owner, heir] = [await team.member(), await team.member()];
  const grandchild = team.model.script(call(["write_file", { name: "fees.md", content: "40" }]), hang("Half a thou"));
  const middle = team.model.script(call(["delegate", { task: grandchild.tag }]));
  const quick = team.model.script(say("Nothing found."));
  const script = team.model.script(call(["delegate", { task: middle.tag }], ["delegate", { task: quick.tag }]));
  const exported = (format: string) => owner.request("GET", `/api/chats/${script.tag}/export?format=${format}`);
  const running = owner.run(script, { runId: "r" });
  await grandchild.arrived(1);
  await expect.poll(async () => (await exported("markdown")).text).toMatch(/Half a thou.*Nothing found/s);
  await owner.ok("POST", "/api/stop", {});
  const receipt = await running;

  const { text } = await exported("markdown");
  expect(text).toContain(`> > **Sub-agent's task**\n> > \n> > ${grandchild.tag}`);
  expect(text).toMatch(/^> > \*\*Tool: write.*^> > Half a thou.*^> > \*You stopped.*^> Nothing found\.$/ms);

  await heir.request("POST", "/api/import", (await exported("json")).json);
  const [{ id }] = (await heir.ok("GET", "/api/chats")).chats;
  expect((await heir.ok("GET", `/api/chat/${id}`)).messages[1].metadata).toEqual(receipt);
  const deepest = await heir.ok("GET", `/api/chat/${id}/runs/r/calls/${receipt.calls[0].child.calls[0].id}`);
  expect(JSON.stringify(deepest)).toContain("Half a thou");
  expect((await heir.ok("POST", `/api/chat/${id}/undo`, { runId: "r" })).restored).toEqual(["fees.md"]);
});
