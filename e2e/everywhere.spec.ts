import { hang, say } from "../tests/support/model-server.ts";
import { beginChat, chatPage, chooseFromUserMenu, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("it works on a 360 px phone, without what plain HTTP lacks", async ({ page, model }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.addInitScript(() => {
    Reflect.deleteProperty(Crypto.prototype, "randomUUID");
    Reflect.deleteProperty(Navigator.prototype, "clipboard");
    addEventListener("copy", ({ target }) => {
      document.body.dataset.copied = (target as HTMLTextAreaElement).value;
    });
  });
  const wide = "wide".repeat(60);
  const script = model.script(hang(`${wide}\n\n\`\`\`\n${wide}\n\`\`\`\n\n`));
  const { button, log, type } = await beginChat(page, script);
  await button("Copy code").click();
  await expect(page.locator("body")).toHaveAttribute("data-copied", wide);
  await type("More");
  await expect(button("Stop")).toBeInViewport({ ratio: 1 });
  expect(await log.evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(360);

  await button("Open the sidebar").click();
  await expect(page.getByRole("link", { name: "New chat", exact: true })).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(button("Open the sidebar")).toBeFocused();
  script.requests[0]!.text("Still running");
  await expect(log).toContainText("Still running");
});

test("by keyboard alone, Esc closes what is open before it stops, and only the ending is announced", async ({
  page,
  model,
}) => {
  const script = model.script(hang("Token"));
  await page.goto("/");
  const { box, log, button } = chatPage(page);
  await expect(box).toBeFocused();
  await page.keyboard.type(script.tag);
  await page.keyboard.press("Enter");
  await expect(log).toContainText("Token");

  await page.keyboard.press("Control+/");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(box).toBeFocused();
  await button("Chat menu").press("Enter");
  await expect(page.getByRole("menuitem").first()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button("Chat menu")).toBeFocused();
  script.requests[0]!.text(" by token");
  await expect(log).toContainText("Token by token");

  const status = page.getByRole("main").getByRole("status");
  await expect(log).toHaveAttribute("aria-live", "off");
  await expect(status).toBeEmpty();
  await page.keyboard.press("Escape");
  await expect(status).toHaveText("Answer stopped.");
  await page.keyboard.press("Control+Shift+O");
  await expect(log).toBeEmpty();
  await expect(box).toBeFocused();
});

test("a chat that cannot load says so, and loads by itself once it can", async ({ page, model, app }) => {
  const script = model.script(say("Still here."));
  await app.request("POST", "/api/run", { chatId: script.tag, text: script.tag });
  await page.route("**/api/chat/*", (route) => route.abort());
  await page.goto(`/chat/${script.tag}`);
  await expect(page.getByRole("main")).toContainText("Check your connection");
  await page.unrouteAll();
  await expect(chatPage(page).log).toContainText("Still here.");
  await expect(page.getByRole("main")).not.toContainText("Check your connection");
});

test("a new chat needs under 290 KB of JavaScript", async ({ page }) => {
  await page.goto("/");
  await chatPage(page).type("Hello");
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.includes(".js"))
      .reduce((sum, { transferSize }) => sum + transferSize, 0),
  );
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(290_000);
});

test("the chosen theme is in the page as it is served", async ({ page }) => {
  await page.goto("/");
  await expect(chatPage(page).box).toBeFocused();
  await chooseFromUserMenu(page, "Dark theme");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  expect(await (await page.reload())!.text()).toContain('data-theme="dark"');
});

test("with no model connected, the empty page offers a demo and the way to a real one", async ({ page, ownApp }) => {
  await page.goto((await ownApp()).url);
  const demo = page.getByRole("region", { name: "Demo" });
  await expect(demo.getByRole("link")).toHaveAttribute("href", "/settings");
  await expectAccessible(page);
  await demo.getByRole("button", { name: /approval/ }).click();
  await expect(chatPage(page).button("Approve")).toBeEnabled();
});
