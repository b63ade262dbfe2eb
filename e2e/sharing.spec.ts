import { call, hang, say } from "../tests/support/model-server.ts";
import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable } from "./settings-checks.ts";

const CHART = {
  data: { url: "sales.csv" },
  mark: "bar",
  encoding: { x: { field: "month" }, y: { field: "sum", type: "quantitative" } },
};
const account = (name: string) => ({ name, email: `${name}@example.test`, password: "a long enough phrase" });

test("a chat is shared, read signed out, continued by a member, and closed", async ({
  page,
  browser,
  model,
  ownApp,
}) => {
  const app = await ownApp({ ...model.env, SAYWHEN_AUTH: "on", SAYWHEN_SIGNUP: "open" });
  await page.request.post(`${app.url}/api/auth/sign-up/email`, { data: account("ada"), headers: { origin: app.url } });
  await app.request("POST", "/api/auth/sign-up/email", account("ben"), { headers: { origin: app.url } });
  const script = model.script(
    call(
      ["write_file", { name: "sales.csv", content: "month,sum\nMay,3\nJune,5\n" }],
      ["search_files", { query: "June" }],
      ["delegate", { task: model.script(say("The sums are right.")).tag }],
    ),
    say("June was best [1]."),
    hang(`\`\`\`vega-lite\n${JSON.stringify(CHART)}\n\`\`\`\n\nAs you can`),
  );
  await page.request.post(`${app.url}/api/run`, { data: { chatId: "sales", text: `Sum it up, ${script.tag}` } });
  await page.goto(`${app.url}/chat/sales`);
  const chat = chatPage(page);
  await chat.send("Draw it.");
  await expect(chat.log).toContainText("As you can");
  await chat.button("Stop").click();
  await chat.idle();

  await chat.chooseFromMenu("Share");
  await expect(page.getByRole("region", { name: "What a reader will see" })).toContainText("June was best");
  await expectUsable(page);
  await page.getByLabel("Who can read it").selectOption("public");
  await chat.button("Make a link").click();
  const open = await page
    .getByRole("dialog")
    .getByText(/\/share\//)
    .innerText();
  const { url: forMembers } = await (await page.request.post(`${app.url}/api/chats/sales/share`)).json();

  const reader = await (await browser.newContext()).newPage();
  const troubles: string[] = [];
  reader.on("response", (reply) => reply.status() >= 400 && troubles.push(reply.url()));
  reader.on("pageerror", (error) => troubles.push(error.message));
  expect((await reader.goto(open))?.headers()).toMatchObject({
    "x-robots-tag": "noindex, nofollow",
    "referrer-policy": "no-referrer",
    "cache-control": expect.stringContaining("no-store"),
  });
  await expect(reader.locator("meta[name=robots]")).toHaveAttribute("content", "noindex, nofollow");
  await expect(reader.getByText("The author stopped this answer")).toBeVisible();
  await expect(reader.getByRole("button", { name: "Source 1: sales.csv" })).toBeVisible();
  await expect(reader.getByRole("figure").getByRole("img")).toBeVisible();
  await reader.getByText("Sub-agent", { exact: true }).click();
  await expect(reader.getByText("The sums are right.")).toBeVisible();
  await expect(reader.getByRole("button", { name: /^(Edit|Regenerate|Details|Undo|Continue)/ })).toHaveCount(0);
  await expectUsable(reader);
  await reader.getByRole("list", { name: "Files" }).getByRole("link", { name: "sales.csv", exact: true }).click();
  await expect(reader.getByRole("dialog").getByRole("cell", { name: "June" })).toBeVisible();
  expect(troubles).toEqual([]);

  await reader.goto(forMembers);
  await reader.getByLabel("Email").fill(account("ben").email);
  await reader.getByLabel("Password", { exact: true }).fill(account("ben").password);
  await reader.getByRole("button", { name: "Sign in", exact: true }).click();
  await reader.getByRole("button", { name: "Continue in a copy" }).click();
  await expect(chatPage(reader).log).toContainText("June was best");

  await page.goto(`${app.url}/settings/sharing`);
  await page.getByRole("switch", { name: "Allow public links" }).click();
  await expect(page.getByText("Closed by an administrator")).toBeVisible();
  await expectUsable(page);
  await chat.button("Revoke").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(chat.button("Revoke")).toHaveCount(1);
  for (const [url, cause] of [
    [open, "switched off public links"],
    [`${open}).`, "no such link"],
    [forMembers, "revoked"],
  ]) {
    expect((await reader.goto(url))?.status()).toBe(404);
    await expect(reader.getByRole("main")).toContainText(cause);
  }
  expect(JSON.stringify(app.log())).not.toContain(open.split("/").at(-1));
  await reader.context().close();
});
