import { call, say } from "../tests/support/model-server.ts";
import { startWiki } from "../tests/support/oauth-wiki.ts";
import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable } from "./settings-checks.ts";

test("a member connects a server, in the settings, on the card of a call and in the menu of tools", async ({
  page,
  model,
  ownApp,
}) => {
  const [wiki, app] = await Promise.all([
    startWiki(),
    ownApp({ ...model.env, SAYWHEN_AUTH: "on", SAYWHEN_SIGNUP: "open" }),
  ]);
  try {
    const json = JSON.stringify({ wiki: { url: `${wiki.url}/mcp`, autoApprove: ["whoami"] } });
    const post = (path: string, data: object) =>
      page.request.post(app.url + path, { data, headers: { origin: app.url }, failOnStatusCode: true });
    const signUp = (name: string) =>
      post("/api/auth/sign-up/email", { name, email: `${name}@example.test`, password: "a long enough password" });
    await signUp("ada");
    await post("/api/mcp", { json });
    await signUp("ben");
    wiki.person = "ben";

    await page.goto(`${app.url}/settings/tools`);
    await page.getByRole("button", { name: "Connect: wiki" }).click();
    await expect(page.getByRole("group", { name: "Your connection to wiki" })).toContainText("Connected");
    await expectUsable(page);

    await expect.poll(() => wiki.count("ben tools/list")).toBe(1);
    wiki.accessTokens.clear();
    wiki.refreshTokens.clear();
    const whoami = call(["wiki__whoami", {}]);
    const script = model.script(whoami, say("I could not ask."), whoami, say("Now I know."));
    const chat = chatPage(page);
    await page.goto(`${app.url}/chat/${script.tag}`);
    await chat.send(script.tag);
    await expect(page.getByRole("log")).toContainText("I could not ask.");
    await expect(page.getByRole("log")).toContainText("Your sign-in has expired or was withdrawn.");
    await expectUsable(page);
    await page.getByRole("log").getByRole("button", { name: "Connect again: wiki" }).click();
    await expect(page.getByRole("log")).toContainText("wiki is connected now.");
    await chat.send("Once more.");
    await expect(page.getByRole("log")).toContainText("Now I know.");
    expect(JSON.stringify(script.requests[1]?.body.messages[0])).toContain("connect it again");
    expect(wiki.count("ben whoami")).toBe(1);
    const exported = await (await page.request.get(`${app.url}/api/chats/${script.tag}/export?format=json`)).text();
    expect(exported).toContain("You are ben.");
    for (const token of wiki.issued) expect(exported).not.toContain(token);

    await page.goto(`${app.url}/settings/tools`);
    await page.getByRole("button", { name: "Disconnect: wiki" }).click();
    await expect(page.getByRole("button", { name: "Connect: wiki" })).toBeVisible();
    await page.goto(app.url);
    await chat.button("Tools").click();
    await expect(chat.button("Connect: wiki")).toBeVisible();

    await chat.button("Connect: wiki").click();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await chat.button("Tools").click();
    await expect(page.getByRole("dialog")).toContainText("5 tools");
  } finally {
    wiki.close();
  }
});
