import type { Page } from "@playwright/test";
import { say } from "../tests/support/model-server.ts";
import { expect, test } from "./fixtures.ts";

async function violationsOn(page: Page) {
  const violations: string[] = [];
  await page.exposeFunction("violated", (what: string) => violations.push(what));
  await page.addInitScript(
    `addEventListener("securitypolicyviolation", (event) => violated(event.effectiveDirective + " " + event.blockedURI))`,
  );
  return violations;
}

test("the pages keep to their own policy, which stops a script that was slipped in", async ({ page, model }) => {
  const violations = await violationsOn(page);
  const { tag } = model.script(say("So $x^2$:\n\n```js\nconst answer = 42;\n```"));
  await page.goto(`/chat/${tag}`);
  await page.getByRole("textbox", { name: "Message" }).fill(tag);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.locator("math")).toBeVisible();
  await expect(page.locator("pre code span").first()).toBeVisible();
  for (const tab of ["models", "general", "tools", "data"]) await page.goto(`/settings/${tab}`);

  await page.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", `<svg onload="document.title = 'ran'"></svg>`),
  );
  await page.evaluate(() => document.body.lastElementChild!.dispatchEvent(new Event("load")));
  await expect.poll(() => [...new Set(violations)]).toEqual(["script-src-attr inline"]);
  expect(await page.title()).not.toBe("ran");
});
