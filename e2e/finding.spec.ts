import type { Page } from "@playwright/test";
import { claudeChat, importInto, tripChat } from "../tests/chats/samples.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const sidebarOf = (page: Page) => page.getByRole("navigation", { name: "Sidebar" });
const searchOf = (page: Page) => page.getByRole("dialog", { name: "Search chats" });

async function choose(page: Page, title: string, item: string) {
  await sidebarOf(page)
    .getByRole("button", { name: `Options for ${title}` })
    .click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

test("the sidebar groups chats by date, and loads older ones as it scrolls", async ({ page, ownApp }) => {
  const app = await ownApp();
  await page.goto(app.url);
  await expect(sidebarOf(page)).toContainText("No chats yet");

  const days = Array.from({ length: 60 }, (_, daysAgo) => {
    const noon = new Date();
    noon.setDate(noon.getDate() - daysAgo);
    noon.setHours(12);
    return { ...claudeChat(`c${daysAgo}`, `Day ${daysAgo}`, [{ text: "Hi" }]), updated_at: noon.toISOString() };
  });
  await importInto(app, days);
  await page.reload();
  const group = (name: string) => sidebarOf(page).getByRole("list", { name }).getByRole("link");
  await expect(group("Yesterday")).toHaveText(["Day 1"]);
  await expect(group("Previous 7 days")).toHaveCount(6);
  await expect(sidebarOf(page).getByRole("listitem")).toHaveCount(50);
  await sidebarOf(page)
    .getByRole("button", { name: "Older chats" })
    .evaluate((button) => button.scrollIntoView());
  await expect(sidebarOf(page).getByRole("listitem")).toHaveCount(60);

  await choose(page, "Day 59", "Pin");
  await expect(group("Pinned")).toHaveText(["Day 59"]);
  await expect(group("Pinned")).toBeFocused();

  await page.context().setOffline(true);
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(sidebarOf(page)).toContainText("can't be reached");
  await page.context().setOffline(false);
  await expect(sidebarOf(page)).not.toContainText("can't be reached");
  await expect(sidebarOf(page).getByRole("listitem")).toHaveCount(60);
});

test("a chat gets the model's title, is renamed, and deleting it stops its run", async ({ page, model, app }) => {
  const script = model.script(say("Hello"), hang("Thinking"));
  await page.goto(`/chat/${script.tag}`);
  await chatPage(page).send(script.tag);
  await choose(page, `About ${script.tag}`, "Rename");
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
  await page.keyboard.type("<b>Plans</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>Plans</b>");

  await chatPage(page).send("More");
  await expect(sidebarOf(page).getByRole("link", { name: "<b>Plans</b> (running)" })).toBeVisible();
  await choose(page, "<b>Plans</b>", "Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await (await script.arrived(1)).closed;
  await expect(page).toHaveURL("/");
  await expect(sidebarOf(page)).not.toContainText("Plans");
  expect((await app.request("GET", `/api/chats/${script.tag}/export`)).status).toBe(404);
});

test("a chat that waits for an answer elsewhere is marked, and can be stopped", async ({ page, model, app }) => {
  const script = model.script(call(["ask_user", { question: "Tea?" }]));
  await app.request("POST", "/api/run", { chatId: script.tag, text: script.tag });
  await page.goto("/");
  const row = sidebarOf(page).getByRole("listitem").filter({ hasText: script.tag });
  await expect(row).toContainText("waiting for your answer");
  await expectAccessible(page);
  await row.getByRole("button", { name: /^Stop/ }).click();
  await expect(row).not.toContainText("waiting");
  const { json } = await app.request("GET", `/api/chat/${script.tag}`);
  expect(json.messages[1].metadata).toMatchObject({ status: "cancelled", reason: "user" });
});

test("seven running chats hold up neither the list nor search, and each is stopped from the sidebar", async ({
  page,
  model,
  app,
}) => {
  const scripts = Array.from({ length: 7 }, () => model.script(hang("Working")));
  const rowOf = (tag: string) => sidebarOf(page).getByRole("listitem").filter({ hasText: tag });
  await page.goto("/");
  for (const script of scripts) {
    await page.getByRole("link", { name: "New chat", exact: true }).click();
    await chatPage(page).send(script.tag);
    await expect(rowOf(script.tag)).toContainText("(running)");
  }
  const other = model.script(say("A quokka."));
  await app.request("POST", "/api/run", { chatId: other.tag, text: other.tag });
  await expect(sidebarOf(page).locator(`[href="/chat/${other.tag}"]`)).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("quokka");
  await searchOf(page).getByRole("option", { name: "A quokka." }).click();
  await expect(page.getByRole("log")).toContainText("A quokka.");

  for (const script of scripts) {
    const request = await script.arrived(0);
    expect(request.isOpen).toBe(true);
    await rowOf(script.tag).getByRole("button", { name: /^Stop/ }).click();
    await request.closed;
  }
  await expect(sidebarOf(page)).not.toContainText("(running)");
});

test("Mod+K finds a message on another branch, says that it opens that branch, and offers the way back", async ({
  page,
  app,
}) => {
  await importInto(app, [tripChat(), claudeChat("jp", "旅行", [{ text: "東京の天気はどうですか" }])]);
  await page.goto("/");
  await expect(sidebarOf(page)).toContainText("A trip");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("天気");
  await expect(searchOf(page).getByRole("option").locator("mark")).toHaveText(["天気"]);
  await expectAccessible(page);

  await searchOf(page).getByRole("combobox").fill("zzzz");
  await expect(searchOf(page)).toContainText("Nothing found");
  await searchOf(page).getByRole("combobox").fill("lisb");
  await expect(searchOf(page).getByRole("option")).toContainText(["Try Lisbon."]);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Try Lisbon.");
  await expect(page.getByRole("log")).not.toContainText("Zürich");
  await expect(page.getByText("The match is on another branch")).toBeVisible();
  await expectAccessible(page);
  await chatPage(page).button("Back to where I was").click();
  await expect(page.getByRole("log")).toContainText("Zürich");
  await expect(page.getByText("The match is on another branch")).toBeHidden();
});

test("a hit opens at its marked words: far down an answer, along a line of code, in a folded message", async ({
  page,
  app,
}) => {
  const filler = "Nothing to see.\n\n".repeat(150);
  const code = `\`\`\`js\n${"step();\n".repeat(90)}${"pad(); ".repeat(60)}okapi();\n${"step();\n".repeat(90)}\`\`\``;
  const texts = [`${filler}A tapir.\n\n${filler}`, `${filler}A **Wömbat** digs.\n\n${filler}${code}`, "And?", filler];
  await importInto(app, [
    claudeChat(
      "deep",
      "Deep",
      texts.map((text) => ({ text })),
    ),
  ]);
  await page.goto("/");
  await expect(sidebarOf(page)).toContainText("Deep");
  const marksInView = () =>
    page.evaluate(() =>
      [...(CSS.highlights.get("search-match") ?? [])].flatMap((range) => {
        const { x, y, width, height } = (range as Range).getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2)?.contains(range.startContainer)
          ? [`${range}`]
          : [];
      }),
    );
  for (const [query, marked] of [
    ["wombat", "Wömbat"],
    ["okapi", "okapi"],
    ["tapir", "tapir"],
  ] as const) {
    await page.keyboard.press("ControlOrMeta+k");
    await searchOf(page).getByRole("combobox").fill(query);
    await searchOf(page).getByRole("option", { name: marked }).click();
    await expect.poll(marksInView).toEqual([marked]);
  }
});

test("a hit far back in a long chat opens at its turn, also from the settings", async ({ page, app }) => {
  const messages = Array.from({ length: 80 }, (_, at) => ({ text: at === 21 ? "A pangolin." : `Filler ${at}` }));
  await importInto(app, [claudeChat("long", "A long one", messages)]);
  await page.goto("/settings/general");
  await expect(sidebarOf(page)).toContainText("A long one");
  // Ctrl+K on a Russian keyboard.
  await page.locator("body").dispatchEvent("keydown", { key: "л", code: "KeyK", ctrlKey: true });
  await searchOf(page).getByRole("combobox").fill("pangolin");
  await searchOf(page).getByRole("option", { name: "A pangolin." }).click();
  await expect(page.getByRole("log").getByText("A pangolin.")).toBeInViewport();
  await chatPage(page).button("Go to the end").click();
  await expect(page.getByRole("log").getByText("Filler 79")).toBeInViewport();
});

test("the sidebar collapses and stays so, with search and a new chat still in reach", async ({ page }) => {
  await page.goto("/");
  const { box, button } = chatPage(page);
  await expect(box).toBeFocused();
  await button("Close the sidebar").click();
  await expect(button("Open the sidebar")).toBeFocused();
  await page.reload();
  await expect(box).toBeFocused();
  await expect(sidebarOf(page)).toBeHidden();
  await expect(page.getByRole("link", { name: "New chat", exact: true })).toHaveCount(1);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("early");
  await expect(searchOf(page).getByRole("combobox")).toHaveValue("early");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ControlOrMeta+Shift+S");
  await expect(sidebarOf(page)).toBeVisible();
  await expect(button("Open the sidebar")).toBeHidden();
});

test("what is typed while search loads is searched for, and Esc closes it without stopping the run", async ({
  page,
  model,
}) => {
  const script = model.script(hang("Cormorants dive"));
  await page.goto(`/chat/${script.tag}`);
  await chatPage(page).send(script.tag);
  await expect(page.getByRole("log")).toContainText("Cormorants dive");

  const typed = new Promise<void>((resolve) => page.exposeFunction("typed", resolve));
  await page.route("**/_next/static/**", (route) => typed.then(() => route.continue()));
  await page.getByRole("textbox", { name: "Message" }).focus();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("cormo");
  await page.evaluate("typed()");
  await expect(searchOf(page).getByRole("option")).toContainText(["Cormorants dive"]);
  await page.keyboard.type("rants");
  await expect(searchOf(page).getByRole("combobox")).toHaveValue("cormorants");

  await page.keyboard.press("Escape");
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveValue("");
  (await script.arrived(0)).text(" deep");
  await expect(page.getByRole("log")).toContainText("Cormorants dive deep");
});
