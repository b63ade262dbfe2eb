import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { chatGptChat, claudeChat, dataUrl, importInto, pdfOf, tripChat } from "../tests/chats/samples.ts";
import { expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

async function importFile(page: Page, name: string, buffer: Uint8Array) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import a file" }).click();
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(buffer) });
}

async function download(page: Page, start: () => Promise<void>) {
  const [saved] = await Promise.all([page.waitForEvent("download"), start()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

test("a zip is imported with progress and a report, exported, and imported again without copies", async ({
  page,
  model,
  ownApp,
}) => {
  const app = await ownApp(model.env);
  const sidebar = page.getByRole("navigation", { name: "Sidebar" });
  const main = page.getByRole("main");
  await page.goto(`${app.url}/settings/data`);
  await expect(sidebar).toContainText("No chats yet");

  await importFile(page, "notes.json", strToU8('{"notes": [1]}'));
  await expect(main.getByRole("alert")).toContainText("not an export of chats");

  const barSeen = new Promise<void>((resolve) => page.exposeFunction("barSeen", resolve));
  await page.route("**/api/import", (route) => barSeen.then(() => route.continue()), { times: 1 });
  const chats = [tripChat(), chatGptChat("void", "Never used", [])];
  await importFile(page, "export.zip", zipSync({ "conversations.json": strToU8(JSON.stringify(chats)) }));
  await expect(main.getByRole("progressbar")).toBeVisible();
  await page.evaluate("barSeen()");
  await expect(main).toContainText("Imported 1 chat.");
  await expect(main.getByRole("row")).toContainText([/Chats without messages.*Never used.*1/]);
  await expectAccessible(page);

  const all = await download(page, () => page.getByRole("link", { name: "Export all chats" }).click());
  await importFile(page, all.name, all.bytes);
  await expect(main).toContainText("No new chats. 1 chat was here already.");

  await sidebar.getByRole("button", { name: "Options for A trip" }).click();
  const markdown = await download(page, () => page.getByRole("menuitem", { name: "Export as Markdown" }).click());
  expect([markdown.name, markdown.bytes.toString()]).toEqual(["A trip.md", expect.stringContaining("Six hours.")]);
});

test("an imported chat goes on, with its documents and a history that a strict server takes", async ({
  app,
  model,
}) => {
  const script = model.script();
  const attachments = [{ file_name: "list.txt", extracted_content: "Oats" }];
  const messages = [
    { sender: "assistant", text: "Welcome" },
    { sender: "human", text: script.tag, attachments },
    { sender: "human", text: "Anyone?" },
  ];
  await importInto(app, [claudeChat(script.tag, script.tag, messages)]);
  const [{ chatId }] = (await app.request("GET", `/api/search?q=${script.tag}`)).json.titles;

  const parts = [
    { type: "file", filename: "menu.pdf", url: dataUrl(pdfOf(["Porridge"])) },
    { type: "text", text: "And this?" },
  ];
  await app.request("POST", "/api/chat", { id: chatId, messages: [{ role: "user", parts }] });
  expect(script.faults).toEqual([]);
  expect(JSON.stringify((await script.arrived(0)).body)).toMatch(/Welcome.*Oats.*Anyone\?.*Porridge/);
});

test("an uploaded page opens as its source and runs nothing", async ({ page, app }) => {
  const source = "<script>document.title = 'ran'</script>";
  const { json } = await app.request("POST", "/api/files?name=page.html", source);
  const response = await page.goto(`/api/files/${json.id}`);
  expect(response!.headers()["content-security-policy"]).toContain("sandbox");
  expect(await page.locator("body").textContent()).toBe(source);
  expect(await page.title()).not.toBe("ran");
});
