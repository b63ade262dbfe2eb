import { say } from "../tests/support/model-server.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable } from "./settings-checks.ts";

test.use({ timezoneId: "Asia/Kathmandu", locale: "en-GB" });

test("a schedule is made in plain choices, run once by a double click, changed, paused and deleted", async ({
  page,
  model,
}) => {
  const script = model.script(say("Calm seas."));
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("article", { name: script.tag });
  await page.goto("/");
  await page.getByRole("link", { name: "Schedules" }).click();
  await button("New schedule").click();
  await dialog.getByLabel("Message").fill(script.tag);
  await dialog.getByLabel("When").selectOption("Every week");
  await expect(dialog.getByRole("listitem")).toHaveText(Array(3).fill(/^Mon.* 0?7:30$/));
  await dialog.getByText("Project, model, tools and cost limit").click();
  await dialog.getByLabel("fetch_url").check();
  await expectUsable(page);
  await button("Save").click();
  await expect(row).toContainText("Mondays at 07:30");

  await button("Run now").dblclick();
  await row.getByRole("link", { name: "Open chat" }).click();
  await expect(page.getByRole("log")).toContainText("Calm seas.");
  await page.goBack();
  await expect(row).toContainText("Done");
  await expectUsable(page);
  const [stored] = (await (await page.request.get("/api/schedules")).json()).schedules;
  expect(stored).toMatchObject({ cron: "30 7 * * 1", allowedTools: ["fetch_url"], firings: [{}] });

  await button("Edit or delete").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await dialog.getByLabel("When").selectOption("As a cron line");
  await dialog.getByLabel("Cron line", { exact: true }).fill("61 7 * * *");
  await expect(dialog).toContainText("minute: 61");
  await dialog.getByLabel("Cron line", { exact: true }).fill("0 9 1 1 *");
  await button("Save").click();
  await button("Pause").click();
  await expect(row).toContainText(/0 9 1 1 \*.*Paused/);
  await button("Edit or delete").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button("Delete").click();
  await expect(page.getByText("No schedules yet")).toBeVisible();
});
