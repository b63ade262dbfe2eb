import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import { pdfOf } from "../tests/chats/samples.ts";
import { say } from "../tests/support/model-server.ts";
import { beginChat, chatPage, chooseFromUserMenu, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

/** As from a file manager, so that the page gets a real folder. */
async function dropFolder(page: Page, folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devTools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
}

test("a project takes a folder and instructions, is searched, and begins a chat", async ({ page, model }, info) => {
  const script = model.script(say("At noon."));
  const { box, button, log, send } = chatPage(page);
  const name = `Tides ${script.tag}`;
  await page.goto("/");
  await button("New project").click();
  await page.getByLabel("Name").fill(name);
  await button("Create").click();
  await page.getByLabel("Instructions for this project").fill("Answer as a harbour master.");
  await button("Change the model and options").click();
  await page.getByLabel("Effort", { exact: true }).selectOption("High");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(button("Effort: high")).toBeVisible();

  await dropFolder(page, info.outputPath("papers"), {
    "2024/almanac.pdf": pdfOf(["Moorings and fees", "The spring tide comes at noon"]),
    "notes.txt": "Buy rope.",
    "torn.pdf": "%PDF-1.7 and nothing more",
    ".git/config": "hidden",
  });
  const files = page.getByRole("list", { name: "Files", exact: true });
  await expect(files.getByRole("listitem")).toHaveText([/papers\/2024\/almanac.pdf/, /papers\/notes.txt/]);
  await expect(page.getByRole("list", { name: "Files that were not added" })).toContainText("torn.pdf");
  await button("Remove papers/notes.txt").click();
  await button("Remove").click();
  await expect(files.getByRole("listitem")).toHaveCount(1);
  await page.setViewportSize({ width: 360, height: 740 });
  await expectAccessible(page);
  await page.getByLabel("Search the files").fill("When are the tides?");
  await expect(page.getByRole("list", { name: "Passages" })).toContainText("almanac.pdf, page 2");

  await box.fill(`When? ${script.tag}`);
  await page.goto("/");
  await expect(page.getByRole("region", { name: "Not sent yet" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill(name);
  await expect(page.getByRole("option", { name: `New chat in ${name}`, selected: true })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(box).toHaveValue(`When? ${script.tag}`);
  await expect(box).toBeFocused();
  await send(`When? ${script.tag}`);
  await expect(log).toContainText("At noon.");
  await expect(page.getByRole("link", { name: `Project: ${name}` })).toBeVisible();
  expect(JSON.stringify((await script.arrived(0)).body)).toContain("Answer as a harbour master.");

  await page.getByRole("link", { name: `Project: ${name}` }).click();
  await expect(page.getByRole("list", { name: "This project's chats" }).getByRole("link")).toHaveCount(1);
  await box.fill("And the ebb?");
  await page.request.delete(`/api${new URL(page.url()).pathname}`);
  await page.reload();
  await button("Take my message to a new chat").click();
  await expect(box).toHaveValue("And the ebb?");
});

test("a project's chats begin with its tools, and one can switch them for itself", async ({ page, model }) => {
  const script = model.script(say("Done."));
  const { button, log, send } = chatPage(page);
  const toggle = (name: string) => page.getByRole("switch", { name });
  async function flip(name: string) {
    await Promise.all([page.waitForResponse((reply) => reply.request().method() === "PATCH"), toggle(name).click()]);
  }
  const { id } = await (await page.request.post("/api/projects", { data: { name: script.tag } })).json();
  await page.goto(`/projects/${id}`);
  await button("Change the tools").click();
  await flip("Run JavaScript");
  await flip("Memory");
  await expectAccessible(page);
  await page.reload();
  await expect(page.getByRole("region", { name: "Tools" })).toContainText("some tools switched off");

  await button("Tools: some are off").click();
  await expect(toggle("Run JavaScript")).not.toBeChecked();
  await flip("Sub-agents");
  await flip("Memory");
  await expect(toggle("Run JavaScript")).not.toBeChecked();
  await page.keyboard.press("Escape");
  await send(`Go. ${script.tag}`);
  await expect(log).toContainText("Done.");
  const offered = JSON.stringify((await script.arrived(0)).body.tools);
  expect(offered).toContain('"name":"remember"');
  expect(offered).not.toMatch(/"name":"(run_javascript|delegate)"/);
  const { options } = await (await page.request.get(`/api/projects/${id}`)).json();
  expect(options).toEqual({ toolsOff: ["run_javascript"], memory: false });
});

test("a chat moves into a project, is archived and back, and outlives the project", async ({ page, model }) => {
  const script = model.script(say("Noted."));
  const { button, chooseFromMenu, idle, log } = await beginChat(page, script);
  const name = `Boats ${script.tag}`;
  const row = `a[href="/chat/${script.tag}"]`;
  const inProject = page.getByRole("list", { name: `Chats in ${name}` }).locator(row);
  await expect(log).toContainText("Noted.");
  await idle();
  await chooseFromMenu("Move to a project");
  await page.getByLabel("Project", { exact: true }).selectOption("A new project…");
  await page.getByLabel("Name").fill(name);
  await button("Move").click();
  await button(`Chats in ${name}`).click();
  await expect(inProject).toBeVisible();
  await expect(page.locator(row)).toHaveCount(1);

  await chooseFromMenu("Archive");
  await expect(page.locator(row)).toHaveCount(0);
  await chooseFromUserMenu(page, "Archived chats");
  await page.getByRole("list", { name: "Archived chats" }).locator(row).click();
  await expect(log).toContainText("Noted.");
  await page.reload();
  await button("Unarchive").click();
  await expect(inProject).toBeVisible();

  await page.getByRole("link", { name: `Project: ${name}` }).click();
  await button("Project menu").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(page.getByRole("dialog")).toContainText("Its chats are kept");
  await button("Delete").click();
  await expect(page.getByRole("list", { name: "Today" }).locator(row)).toBeVisible();
  await expect(page).toHaveURL("/");
  await page.goBack();
  await expect(page.getByText("This project was deleted")).toBeVisible();
});
