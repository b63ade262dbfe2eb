import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("the demo's suggestions do their jobs with the real tools", async ({ page, ownApp }) => {
  const { url } = await ownApp();
  const { log, button, idle } = chatPage(page);
  async function choose(name: RegExp) {
    await page.goto(url);
    await page.getByRole("region", { name: "Demo" }).getByRole("button", { name }).click();
  }

  await choose(/^Chart/);
  await expect(log).toContainText(/The best month was December \(€[\d,.]+\).*The 360 receipts/);
  await expect(log.getByRole("figure").getByLabel(/Euros: \d/)).toHaveCount(12);

  await choose(/^Cite/);
  await expect(log.getByRole("list", { name: "Sources" }).getByRole("button")).toHaveCount(3);

  await choose(/^Write/);
  await expect(page.getByRole("heading", { name: "Why we ask" })).toBeVisible();
  await button("Stop").click();
  await idle();

  await choose(/^Rename/);
  await expect(log).toContainText(/Waited \d+ of/);
  await button("Stop").click();
  await expect(log).toContainText("Changed 2 files");
  await expect(button("Undo")).toBeEnabled();

  await choose(/^Plan/);
  await log.getByText(/^Draft the invitation/).click();
  await expect(log).toContainText("I am trying");
  await button("Stop").click();
  await expect(log).toContainText(/I am trying.*3 sub-agents interrupted(?!,)/s);
});
