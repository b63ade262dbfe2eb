import { text } from "node:stream/consumers";
import { deferred } from "../lib/client/chat/deferred.ts";
import { call, type Step, say } from "../tests/support/model-server.ts";
import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable } from "./settings-checks.ts";

const ADA = { name: "Ada", email: "ada@example.test", password: "correct horse battery" };
const BOB = { name: "Bob", email: "bob@example.test", password: "a borrowed password" };

const sayUsing =
  (words: string, usage: { prompt_tokens: number; completion_tokens: number; [detail: string]: unknown }): Step =>
  (request) => {
    request.text(words);
    request.finish("stop", usage);
  };

test("without accounts, a price gives costs to answers, chats and months, and a limit pauses", async ({
  page,
  model,
  ownApp,
}) => {
  const app = await ownApp(model.env);
  const { button, send, log, idle, box, type } = chatPage(page);
  const dialog = page.getByRole("dialog");
  await page.goto(`${app.url}/settings/usage`);
  await expect(page.getByText("No price is known for 2 models")).toBeVisible();
  await page.getByRole("button", { name: "Set the price of main" }).click();
  await page.getByLabel("Input", { exact: true }).fill("1");
  await page.getByLabel("Output").fill("2");
  await page.getByLabel("Cached input").fill("0.1");
  await button("Save").click();
  await expect(page.getByText("$1.00 in, $2.00 out, $0.10 cached")).toBeVisible();
  await button("Change the cost limit").click();
  await dialog.getByRole("spinbutton").fill("0.00001");
  await button("Save").click();
  await expect(page.getByText("pauses when it has cost $0.00001")).toBeVisible();

  const [queued, goOn] = deferred<void>();
  const script = model.script(
    (request) => queued.then(() => call(["run_javascript", { code: "1" }])(request)),
    sayUsing("Done.", {
      prompt_tokens: 1000,
      completion_tokens: 200,
      prompt_tokens_details: { cached_tokens: 800 },
      completion_tokens_details: { reasoning_tokens: 150 },
    }),
  );
  await page.goto(app.url);
  await send(`Begin ${script.tag}`);
  await type("And then");
  await button("Queue").click();
  goOn();
  await expect(log).toContainText(/Paused at the cost limit.*Cost: \$0\.00002/);
  await expect(box).toHaveValue("And then");
  await button("Continue").click();
  await expect(log).toContainText(/Done\..*Cost: \$0\.00068/);
  await idle();
  // The title was written by a model that has no price.
  await expect(page.getByText("This chat has cost about $0.0007 or more")).toBeVisible();
  await button("Details").last().click();
  await expect(dialog).toContainText("1,000 read (800 from the cache), 200 written (150 for reasoning)");
  await page.keyboard.press("Escape");
  await button("Effort: default").click();
  await page.getByRole("menuitem", { name: "More options" }).click();
  await page.getByPlaceholder("Your default, $0.00001").fill("0.5");
  await button("Save").click();
  await expect(button("Effort: default, with more options set")).toBeVisible();

  await page.goto(`${app.url}/settings/usage`);
  await expect(page.getByRole("table", { name: "Usage by model" })).toContainText(/main.*\$0\.0007task.*Unknown/);
  await expectUsable(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  expect(await text(await download.createReadStream())).toMatch(/main.*0\.0007/);
  await button("Previous month").click();
  await expect(page.getByText("No model was asked in")).toBeVisible();
  await page.getByRole("button", { name: "Remove the price of main" }).click();
  await button("Remove").click();
  await expect(page.getByText("No price is known for 2 models")).toBeVisible();
});

test("a member is held to their models, warned, cut at the budget, and goes on when it is raised", async ({
  page,
  browser,
  model,
  ownApp,
}) => {
  const app = await ownApp({ ...model.env, SAYWHEN_AUTH: "on" });
  const asAda = (method: string, path: string, data: object) =>
    page.request.fetch(app.url + path, { method, data, headers: { origin: app.url }, failOnStatusCode: true });
  await asAda("POST", "/api/auth/sign-up/email", ADA);
  await asAda("POST", "/api/users", BOB);
  await asAda("PUT", "/api/prices", { model: "main", input: 0, output: 1000 });
  await page.goto(`${app.url}/settings/usage`);
  await page.getByRole("button", { name: "Change the limits of All members" }).click();
  await page.getByLabel("Budget", { exact: true }).selectOption("A monthly amount");
  await page.getByLabel("US dollars a month").fill("1");
  await page.getByLabel("Models", { exact: true }).selectOption("Only some models");
  await page.getByRole("checkbox", { name: "main" }).check();
  await expectUsable(page);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("$1.00 a month · 1 model")).toHaveCount(2);

  const bob = await (await browser.newContext()).newPage();
  const { button, send, log, box, type } = chatPage(bob);
  const [queued, goOn] = deferred<void>();
  const script = model.script(
    sayUsing("Costly.", { prompt_tokens: 10, completion_tokens: 850 }),
    (request) => queued.then(() => request.text("On and on. ".repeat(100))),
    say("The rest."),
  );
  await bob.request.post(`${app.url}/api/auth/sign-in/email`, { data: BOB });
  await bob.goto(app.url);
  await send(`Begin ${script.tag}`);
  await expect(bob.getByText("You have used 85% of your monthly budget of $1.00")).toBeVisible();
  await send("More");
  await type("And then");
  await button("Queue").click();
  goOn();
  await expect(log).toContainText(/On and on\..*your budget for the month was spent.*Cost: about \$/);
  await expect(bob.getByText(/budget of \$1\.00 is spent\. You can go on from/)).toBeVisible();
  await expect(button("Continue")).toHaveCount(0);
  await expect(box).toHaveValue("And then");
  await expectUsable(bob);
  await button("Send").click();
  await expect(bob.getByText(/Not sent\..*budget.*renews on.*Your text is kept/)).toBeVisible();
  await expect(box).toHaveValue("And then");

  await page.reload();
  await expect(page.getByRole("table", { name: "Usage by person" })).toContainText(/Bob.*about \$1\./);
  await page.getByRole("button", { name: "Change the limits of Bob" }).click();
  await page.getByLabel("Budget", { exact: true }).selectOption("No spending limit");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("No spending limit · 1 model")).toBeVisible();
  await bob.reload();
  await button("Continue").click();
  await expect(log).toContainText("The rest.");

  await asAda("PATCH", "/api/limits", { models: ["task"] });
  await send("Once more");
  await expect(bob.getByText(/Not sent\..*main/)).toBeVisible();
  await bob.close();
});
