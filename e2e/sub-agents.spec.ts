import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { beginChat, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("a sub-agent asks through its card, unfolds to its live text, and keeps that after Stop", async ({
  page,
  model,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const worker = model.script(call([labTool("publish"), { label: "timetable" }]), hang("Reading the "));
  const quick = model.script(say("Nothing found."));
  const tasks = [`Publish it ${worker.tag}`, `Look around ${quick.tag}`];
  const { log, button } = await beginChat(
    page,
    model.script(call(...tasks.map((task): [string, object] => ["delegate", { task }]))),
  );
  const card = log.getByRole("region", { name: /Sub-agent, Publish it/ });
  await expect(button("Approve")).toBeEnabled();
  await expect(card).toContainText(/wants to run .*publish.*timetable/s);
  await button("Approve").click();
  await card.getByText("Sub-agent", { exact: true }).click();
  (await worker.arrived(1)).text("tides");
  await expect(card).toContainText(/Approved, done.*Reading the tides/s);
  await expectAccessible(page);
  await button("Stop").click();
  await worker.requests[1].closed;
  await expect(card).toContainText(/Interrupted.*Reading the tides/s);
  await page.reload();
  await card.getByText("Sub-agent", { exact: true }).click();
  await expect(card).toContainText(/Interrupted.*Reading the tides/s);
});
