import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { startIssuer } from "../tests/support/issuer.ts";
import { hang } from "../tests/support/model-server.ts";
import { hasProgram, startNginx } from "../tests/support/other-programs.ts";
import { hasPostgres, startPostgres } from "../tests/support/postgres.ts";
import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable, pickFromMenu } from "./settings-checks.ts";

const ADA = { email: "ada@example.test", password: "correct horse battery" };
const FIRST_ACCOUNT = { SAYWHEN_ADMIN_EMAIL: ADA.email, SAYWHEN_ADMIN_PASSWORD: ADA.password };
const SAM = { sub: "1", name: "Sam", email: "sam@example.test", email_verified: true };

/** With a certificate of its own. The issuer's redirect goes to `second`, and all else to `first`. */
const httpsBefore = (first: string, second: string) =>
  startNginx((site, folder, port) => {
    const newKey = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert";
    execFileSync("openssl", newKey.split(" "), { cwd: folder, stdio: "ignore" });
    chmodSync(join(folder, "key"), 0o644);
    return `map $uri $replica { default ${first}; /api/auth/callback/sso ${second}; } ${site}`
      .replace(/listen 443/, `listen 127.0.0.1:${port}`)
      .replace(/ssl_certificate .*;/, "ssl_certificate cert;")
      .replace(/ssl_certificate_key .*;/, "ssl_certificate_key key;")
      .replace(/proxy_pass .*;/, "proxy_pass $replica;");
  });

test.use({ ignoreHTTPSErrors: true });

test("SSO and a suspension, behind nginx with HTTPS and on two replicas", async ({ page, context, model, ownApp }) => {
  test.skip(!hasPostgres || !hasProgram("nginx"), "PostgreSQL or nginx is not installed");
  const [postgres, issuer] = await Promise.all([startPostgres(), startIssuer()]);
  const DATABASE_URL = await postgres.newDatabase();
  const env = { ...model.env, ...issuer.env, ...FIRST_ACCOUNT, DATABASE_URL, SAYWHEN_OIDC_DOMAINS: "example.test" };
  const [first, second] = await Promise.all([ownApp(env), ownApp(env)]);
  const nginx = await httpsBefore(first.url, second.url);
  try {
    const site = `https://localhost:${nginx.port}`;
    issuer.register(site);
    const script = model.script(hang("Still going"));
    const signIn = page.getByRole("button", { name: "Sign in with SSO" });
    const problem = page.getByRole("main").getByRole("alert");

    await page.goto(`${site}/chat/${script.tag}?from=mail`);
    issuer.person = { ...SAM, email: "sam@other.test" };
    await signIn.click();
    await expect(problem).toContainText("not at a domain that may sign in");
    await expectUsable(page);
    issuer.person = SAM;
    const callback = page.waitForRequest(/callback\/sso/);
    await signIn.click();
    await expect(page).toHaveURL(`${site}/chat/${script.tag}?from=mail`);
    expect(await context.cookies(site)).toMatchObject([{ name: "saywhen.session_token", secure: true }]);
    const callbacks = () => second.log().filter(({ path }) => path === "/api/auth/callback/sso");
    await expect.poll(callbacks).toHaveLength(2);

    await chatPage(page).send(script.tag);
    const request = await script.arrived();
    const { id } = (await (await page.request.get(`${site}/api/me`)).json()).user;
    const completion = model.script(hang("For a client"));
    const data = { model: "any", stream: true, messages: [{ role: "user", content: completion.tag }] };
    const streaming = page.request.post(`${site}/v1/chat/completions`, { data });
    await completion.arrived();
    const ada = await second.request("POST", "/api/auth/sign-in/email", ADA);
    const headers = { cookie: ada.headers.getSetCookie()[0]!.split(";")[0]! };
    await second.request("PATCH", `/api/users/${id}`, { suspended: true }, { headers });
    await request.closed;
    expect(await (await streaming).text()).toContain("This account is suspended");
    const other = await context.newPage();
    await other.goto(`${site}/chat/${script.tag}`);
    await expect(other.getByRole("main").getByRole("alert")).toContainText("This account is suspended");
    await second.request("PATCH", `/api/users/${id}`, { suspended: false }, { headers });
    await other.reload();
    await expect(other.getByRole("log")).toContainText("Still going");
    await other.goto((await callback).url());
    await expect(other.getByRole("main").getByRole("alert")).toContainText("already used");
  } finally {
    await Promise.all([nginx.close(), issuer.close(), first.shutDown(), second.shutDown()]);
    await postgres.close();
  }
});

test("an administrator invites someone, whose link works once, and suspends them", async ({
  page,
  browser,
  ownApp,
}) => {
  const app = await ownApp(FIRST_ACCOUNT);
  const dialog = page.getByRole("dialog");
  await page.request.post(`${app.url}/api/auth/sign-in/email`, { data: ADA });
  await page.goto(`${app.url}/settings/people`);
  await expect(page.getByText("No open invitations")).toBeVisible();
  await page.getByRole("button", { name: "Invite" }).click();
  await dialog.getByLabel("Email").fill("bob@example.test");
  await page.keyboard.press("Enter");
  const link = (await page.getByText(/invitation=/).textContent())!;
  await expectUsable(page);

  const bob = await browser.newPage();
  await bob.goto(link);
  await expect(bob.getByRole("button", { name: "Create the account" })).toBeEnabled();
  await bob.getByLabel("Name").fill("Bob");
  await bob.getByLabel("Password").fill("one of my own");
  await bob.keyboard.press("Enter");
  await expect(bob.getByRole("textbox", { name: "Message" })).toBeVisible();
  await bob.goto(link);
  await expect(bob.getByText("This invitation has been used")).toBeVisible();
  expect(app.output).not.toContain(link.split("=")[1]);

  await page.reload();
  await pickFromMenu(page, "Bob", "Suspend");
  await dialog.getByRole("button", { name: "Suspend" }).click();
  await expect(page.getByText("Suspended", { exact: true })).toBeVisible();
  await pickFromMenu(page, "Bob", "Lift the suspension");
  await expect(page.getByText("Suspended", { exact: true })).toHaveCount(0);
  await bob.close();
});
