import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { beginChat, chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("what waits in any chat is answered from the sidebar, and one Stop ends all that goes on", async ({
  page,
  model,
  lab,
  ownApp,
}) => {
  const { url } = await ownApp({ ...model.env, SAYWHEN_MCP_CONFIG: lab.configFile });
  const deep = model.script(call([labTool("publish"), { label: "timetable" }]), hang("Published, and"));
  const open = model.script(call(["delegate", { task: model.script(call(["delegate", { task: deep.tag }])).tag }]));
  const closed = model.script(
    call([
      labTool("ask"),
      { label: "a", text: "Which paint?", schema: { type: "object", properties: { paint: { type: "string" } } } },
    ]),
    hang("Painting"),
  );
  for (const { tag } of [open, closed]) await page.request.post(`${url}/api/run`, { data: { chatId: tag, text: tag } });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(url);
  const { button, log } = chatPage(page);
  const dialog = page.getByRole("dialog", { name: "Waiting for you" });

  await expect(button("Open the sidebar")).toHaveAccessibleDescription("2 waiting for you");
  await button("Open the sidebar").click();
  await expect(button("Stop everything")).toHaveCount(0);
  await button("Waiting for you 2").click();
  await expect(dialog).toContainText(/A sub-agent wants to run .*publish.*timetable.*Which paint\?/s);
  await expectAccessible(page);
  await dialog.getByRole("textbox", { name: "paint" }).fill("Teal");
  await dialog.getByRole("button", { name: "Answer" }).click();
  expect((await closed.arrived(1)).prompt).toContain("Teal");

  await dialog.getByRole("link", { name: open.tag }).click();
  await expect(log.getByRole("region", { name: /publish: Waiting/ })).toBeVisible();
  await expect(log.getByRole("button", { name: "Approve" })).toBeInViewport();

  await button("Open the sidebar").click();
  await button("Waiting for you 1").click();
  await dialog.getByRole("button", { name: "Approve" }).click();
  await expect(dialog).toContainText("Nothing waits for you");
  await page.keyboard.press("Escape");
  await expect(page.locator("main")).toContainText("Published, and");

  await button("Stop everything").click();
  await expect(page.getByRole("region", { name: "Notifications" })).toContainText("Stopped 2 answers.");
  await Promise.all([deep.requests[1].closed, closed.requests[1].closed]);
  await expect(button("Stop everything")).toHaveCount(0);
});

test("a sub-agent is answered on its card while its sibling works, also two levels down", async ({ page, model }) => {
  const asking = model.script(call(["ask_user", { question: "Tea?", options: ["Gladly"] }]), say("Poured."));
  const busy = model.script(hang("Busy"));
  const middle = model.script(call(["delegate", { task: asking.tag }], ["delegate", { task: busy.tag }]));
  const { button, idle } = await beginChat(page, model.script(call(["delegate", { task: middle.tag }])));
  await button("Gladly").click();
  expect((await asking.arrived(1)).texts("tool")).toEqual(["Gladly"]);
  await expect(button("Gladly")).toHaveCount(0);
  (await busy.arrived(0)).finish();
  await idle();
});
