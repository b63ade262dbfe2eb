import type { Page } from "@playwright/test";
import { hang, say } from "../tests/support/model-server.ts";
import { hasPostgres, startPostgres } from "../tests/support/postgres.ts";
import { chatPage, chooseFromUserMenu } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable, pickFromMenu } from "./settings-checks.ts";

const ADA = { name: "Ada", email: "ada@example.test", password: "correct horse battery" };
const BOB = { name: "Bob", email: "bob@example.test", password: "a borrowed password" };

// Under this name the app is on plain HTTP and no secure context, as on a home network.
const HOME = "saywhen.test";
test.use({
  launchOptions: async ({ launchOptions }, use) =>
    use({ ...launchOptions, args: [...(launchOptions.args ?? []), `--host-resolver-rules=MAP ${HOME} 127.0.0.1`] }),
});

/** By keyboard alone, from the field that has the focus. */
async function typeIntoForm(page: Page, ...values: string[]) {
  for (const [index, value] of values.entries()) {
    await page.keyboard.insertText(value);
    await page.keyboard.press(index < values.length - 1 ? "Tab" : "Enter");
  }
}

async function signIn(page: Page, { email, password }: typeof ADA) {
  await expect(page.getByRole("button", { name: "Sign in" })).toBeEnabled();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

test("over plain HTTP, the first account takes over the chats, and makes a key", async ({ page, model, ownApp }) => {
  const app = await ownApp(model.env);
  const { tag } = model.script(say("From before accounts."));
  await app.request("POST", "/api/run", { chatId: tag, text: tag });
  await app.shutDown();
  app.env.SAYWHEN_ALLOWED_HOSTS = HOME;
  await app.start();

  await page.goto(`${app.url.replace("127.0.0.1", HOME)}/chat/${tag}`);
  await expect(page.getByRole("heading", { name: "Set up Saywhen" })).toBeVisible();
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expectUsable(page);
  await page.getByLabel("Name").fill(ADA.name);
  await page.getByLabel("Email").fill(ADA.email);
  await page.getByLabel("Password").fill(ADA.password);
  await page.getByRole("button", { name: "Create the account" }).click();
  await expect(page.getByRole("log")).toContainText("From before accounts.");

  await chooseFromUserMenu(page, "Settings", ADA.name);
  await page.getByRole("link", { name: "Account" }).click();
  await page.getByRole("button", { name: "Make a key" }).click();
  await typeIntoForm(page, "Laptop");
  const headers = { authorization: `Bearer ${await page.getByText(/^saywhen_\w+$/).textContent()}` };
  await page.getByRole("button", { name: "Copy the key" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  await expectUsable(page);
  expect((await app.request("GET", `/api/chat/${tag}`, undefined, { headers })).status).toBe(200);
  await page.getByRole("button", { name: "Revoke Laptop" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("No keys yet")).toBeVisible();
  expect((await app.request("GET", `/api/chat/${tag}`, undefined, { headers })).status).toBe(401);

  await page.getByRole("button", { name: "Sign out" }).click();
  await signIn(page, { ...ADA, password: "a wrong guess" });
  await expect(page.getByText("The email address or the password is wrong.")).toBeVisible();
  expect(app.output).not.toMatch(/a wrong guess|correct horse|ada@/);
});

test("an administrator adds, resets and removes a person", async ({ page, browser, model, ownApp }) => {
  const app = await ownApp({ ...model.env, SAYWHEN_AUTH: "on" });
  const dialog = page.getByRole("dialog");
  await page.request.post(`${app.url}/api/auth/sign-up/email`, { data: ADA });
  await page.goto(`${app.url}/settings/people`);
  await expect(page.getByText(ADA.email)).toBeVisible();
  await page.getByRole("button", { name: "Add a person" }).click();
  await typeIntoForm(page, BOB.name, BOB.email, BOB.password);
  await expect(page.getByRole("heading", { name: BOB.name })).toBeVisible();
  await expectUsable(page);

  const bob = await browser.newPage();
  await bob.goto(`${app.url}/settings/account`);
  await signIn(bob, BOB);
  await expect(bob.getByRole("navigation", { name: "Settings" }).getByRole("link")).toHaveText([
    "Models",
    "General",
    "Notifications",
    "Memory",
    "Tools",
    "Usage",
    "Sharing",
    "Data",
    "Account",
  ]);
  for (const path of ["providers", "users", "mcp"]) {
    expect((await bob.request.get(`${app.url}/api/${path}`)).status()).toBe(403);
  }
  await bob.getByRole("button", { name: "Change your password" }).click();
  await typeIntoForm(bob, BOB.password, "one of my own");
  await expect(bob.getByText("Your password is changed.").last()).toBeVisible();
  await bob.goto("about:blank");

  await pickFromMenu(page, BOB.name, "Reset password");
  await dialog.getByLabel("New password").fill("a fresh password");
  await dialog.getByRole("button", { name: "Reset" }).click();
  await expect(page.getByText("Bob has a new password.").last()).toBeVisible();
  await bob.goto(`${app.url}/settings/general`);
  await signIn(bob, { ...BOB, password: "a fresh password" });
  await expect(bob).toHaveURL(`${app.url}/settings/general`);

  const script = model.script(hang("Still going"));
  await bob.goto(`${app.url}/chat/${script.tag}`);
  await bob.getByRole("textbox", { name: "Message" }).fill(script.tag);
  await bob.getByRole("button", { name: "Send" }).click();
  const request = await script.arrived();
  await pickFromMenu(page, BOB.name, "Remove");
  await dialog.getByRole("button", { name: "Remove" }).click();
  await request.closed;
  await expect(page.getByText(BOB.email)).toHaveCount(0);
  expect((await bob.request.get(`${app.url}/api/me`)).status()).toBe(401);
  await bob.close();
});

test("an old tab neither shows one person's chat to the next, nor sends as them", async ({
  page,
  context,
  model,
  ownApp,
}) => {
  const app = await ownApp({ ...model.env, SAYWHEN_AUTH: "on", SAYWHEN_SIGNUP: "open" });
  const { tag } = model.script(say("For Ada alone."));
  const { box, log, send, type } = chatPage(page);
  await page.request.post(`${app.url}/api/auth/sign-up/email`, { data: ADA });
  await page.goto(`${app.url}/chat/${tag}`);
  await send(tag);
  await expect(log).toContainText("For Ada alone.");

  // The list's own requests would notice the change first.
  await page.route("**/api/chats", (route) => route.abort());
  await page.getByRole("link", { name: "New chat", exact: true }).click();
  await type("Ada's draft");
  await page.request.post(`${app.url}/api/auth/sign-up/email`, { data: BOB });
  await box.press("Enter");
  await expect(page.getByRole("button", { name: BOB.name })).toBeVisible();
  await expect(box).toBeFocused();
  await expect(box).toHaveValue("");
  expect((await (await page.request.get(`${app.url}/api/chats`)).json()).chats).toEqual([]);

  const other = await context.newPage();
  await other.goto(app.url);
  await chatPage(other).type("Bob's draft");
  await chooseFromUserMenu(other, "Sign out", BOB.name);
  await expect(page).toHaveURL(`${app.url}/sign-in`);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("Bob's draft");
  await signIn(page, ADA);
  await expect(box).toHaveValue("Ada's draft");
});

test("while the database is down a page says so, and comes back by itself", async ({ page, ownApp }) => {
  test.skip(!hasPostgres, "PostgreSQL is not installed");
  const postgres = await startPostgres();
  try {
    const app = await ownApp({ SAYWHEN_AUTH: "on", DATABASE_URL: await postgres.newDatabase() });
    await page.request.post(`${app.url}/api/auth/sign-up/email`, { data: ADA });
    const [token] = (await page.context().cookies())[0]!.value.split(".");
    await postgres.crash();
    await page.goto(app.url);
    await expect(page.getByRole("main")).toContainText("The database is out of reach");
    await postgres.start();
    await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();
    expect(app.output).not.toContain(token);
  } finally {
    await postgres.close();
  }
});
