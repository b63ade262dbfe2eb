import { call, say } from "../tests/support/model-server.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("a memory is made, undone, shown in Details and deleted, in a chat whose tools were chosen first", async ({
  page,
  model,
  ownApp,
}) => {
  const app = await ownApp(model.env);
  const script = model.script(call(["remember", { text: "Keeps bees." }]), say("Noted."), say("Honey, then."));
  const memories = async () => (await app.request("GET", "/api/memories")).json.memories;
  const { log, button, send } = chatPage(page);
  const dialog = page.getByRole("dialog");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(app.url);

  await button("Tools").click();
  await dialog.getByRole("switch", { name: "Write files" }).click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(button("Tools: some are off")).toBeVisible();
  await send(script.tag);
  expect(JSON.stringify((await script.arrived()).body.tools)).not.toContain('"write_file"');

  const card = log.getByRole("region", { name: /^Remembered/ });
  await button("Undo").click();
  await expect(card).toContainText(/Keeps bees.*Undone/s);
  expect(await memories()).toEqual([]);
  await button("Redo").click();
  await expect(card).not.toContainText("Undone");
  await send("And for tea?");
  await expect(log).toContainText("Honey, then.");

  await card.getByRole("link", { name: "All memories" }).click();
  await expect(page.getByText("11 of 10,000 characters")).toBeVisible();
  await expectAccessible(page);
  await button("Delete “Keeps bees.”").click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("Nothing yet")).toBeVisible();

  await page.goBack();
  await expect(card).toContainText("Deleted from memory");
  await button("Details").last().click();
  await expect(dialog.getByRole("region", { name: "What the model was given" })).toContainText("has been deleted");
  await expectAccessible(page);
});
