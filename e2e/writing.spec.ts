import type { Page, Route } from "@playwright/test";
import { refuse, say } from "../tests/support/model-server.ts";
import { beginChat, chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

/** Hands the page a file as the browser does on a paste or a drop. Without `text` it is a large picture. */
function hand(page: Page, how: "paste" | "drop", name: string, text?: string) {
  return chatPage(page).box.evaluate(
    async (box, { how, name, text }) => {
      const canvas = new OffscreenCanvas(4096, 1024);
      canvas.getContext("2d");
      const data = new DataTransfer();
      data.items.add(new File([text ?? (await canvas.convertToBlob())], name, { type: "video/mp2t" }));
      const init = { clipboardData: data, dataTransfer: data, bubbles: true };
      box.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    { how, name, text },
  );
}

test("Enter sends, but not while composing, and a draft survives a reload", async ({ page, model }) => {
  const script = model.script(say("届きました"));
  await page.goto("/");
  const { box, type, log } = chatPage(page);
  await type(`にほん ${script.tag}`);
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await box.press("Shift+Enter");
  await page.reload();
  await expect(box).toHaveValue(`にほん ${script.tag}\n`);

  await box.press("Enter");
  await expect(log).toContainText("届きました");
  expect(script.requests).toHaveLength(1);
  await page.getByRole("link", { name: "New chat", exact: true }).click();
  await expect(log).toBeEmpty();
  await expect(box).toHaveValue("");
});

test("keys that come in the very moment that the page becomes interactive are all kept", async ({ page }) => {
  await page.addInitScript(() => {
    const typeAtOnce = async () => {
      for (const key of "quick") {
        await Promise.resolve();
        document.execCommand("insertText", false, key);
      }
    };
    addEventListener("focusin", typeAtOnce, { once: true });
  });
  await page.goto("/");
  await expect(chatPage(page).button("Send")).toBeEnabled();
  await expect(chatPage(page).box).toHaveValue("quick");
});

test("what is typed before the page is interactive joins the draft", async ({ page, model }) => {
  await page.goto(`/chat/${model.script().tag}`);
  const { box, type } = chatPage(page);
  await type("Earlier");
  const held: Route[] = [];
  await page.route("**/*.js", (route) => void held.push(route));
  await page.reload({ waitUntil: "commit" });
  await box.fill("Early");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await Promise.allSettled(held.map((route) => route.continue()));
  await expect(box).toHaveValue("Earlier\n\nEarly");
});

test("when sending fails, the text returns to the box, with the cause", async ({ page, context, model }) => {
  const script = model.script(say("First."), say("Second."));
  const { box, send, log, button, idle } = await beginChat(page, script);
  await expect(log).toContainText("First.");
  await idle();
  await context.setOffline(true);
  await send("Keep these words");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Check your connection");
  await expect(box).toHaveValue("Keep these words");
  await expect(log).not.toContainText("Keep these words");

  await context.setOffline(false);
  await button("Send").click();
  await expect(log).toContainText(/Keep these words.*Second\./);
});

test("files come by button, paste and drop, and one that cannot be used says why at once", async ({ page, model }) => {
  const script = model.script(say("Read."));
  await page.goto(`/chat/${script.tag}`);
  const { type, button, log } = chatPage(page);
  await type(script.tag);
  const chooser = page.waitForEvent("filechooser");
  await button("Attach files").click();
  await (await chooser).setFiles([
    { name: "prices.csv", mimeType: "application/vnd.ms-excel", buffer: Buffer.from("\uFEFFMüller;12", "utf16le") },
    { name: "menu.txt", mimeType: "text/plain", buffer: Buffer.from("café", "latin1") },
    { name: "half.docx", mimeType: "application/zip", buffer: Buffer.from("PK\x03\x04\x14\0") },
  ]);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("“half.docx” is damaged");
  await expect(page.getByRole("list", { name: "Attachments" })).toContainText("encoding was guessed");
  await hand(page, "drop", "main.ts", "export const dropped = 1;");
  await hand(page, "paste", "wide.png");
  await expect(button("Remove wide.png")).toBeVisible();

  await button("Send").click();
  await expect(page.getByText("Not sent. A file was not attached.")).toBeVisible();
  await button("Remove half.docx").click();
  await button("Send").click();
  await expect(log).toContainText(/encoding was guessed.*Read\./);
  await expect(log.getByRole("img", { name: "wide.png" })).toHaveJSProperty("naturalWidth", 4096);
  expect(script.requests[0]!.prompt).toContain("Müller;12");
  expect(script.requests[0]!.prompt).toContain("export const dropped = 1;");
});

test("an answer says when the model was not shown a picture", async ({ page, model }) => {
  const script = model.script(refuse(400, "Could not process image"), say("I see nothing."));
  await page.goto(`/chat/${script.tag}`);
  const { type, button, log } = chatPage(page);
  await type(script.tag);
  await hand(page, "paste", "wide.png");
  await expect(button("Remove wide.png")).toBeVisible();
  await button("Send").click();
  await expect(log).toContainText("refused an image");
  await page.reload();
  await expect(log).toContainText("refused an image");
});

test("a new chat's choices, and instructions that are being typed, survive a reload", async ({ page }) => {
  await page.goto("/");
  const { button, chooseFromMenu } = chatPage(page);
  await button("Model: main").click();
  await page.getByRole("option", { name: "task" }).click();
  await chooseFromMenu("Instructions and options");
  await page.getByLabel("Instructions").fill("Answer in Wel");
  await page.reload();
  await expect(button("Model: task")).toBeVisible();
  await chooseFromMenu("Instructions and options");
  await expect(page.getByLabel("Instructions")).toHaveValue("Answer in Wel");
});

test("a deleted chat says so, and its text can be taken to a new one", async ({ page, model, app }) => {
  const script = model.script(say("First."));
  const { box, send, log, button, idle } = await beginChat(page, script);
  await expect(log).toContainText("First.");
  await idle();
  await app.request("DELETE", `/api/chats/${script.tag}`);
  await send("Still there?");
  await expect(page.getByText("This chat was deleted", { exact: true })).toBeVisible();
  await expectAccessible(page);
  await button("Take my message to a new chat").click();
  await expect(page).toHaveURL("/");
  await expect(box).toHaveValue("Still there?");
});

test("a chat whose provider is gone asks for another model", async ({ page, model, app }) => {
  const script = model.script(say("Answered."));
  await app.request("PATCH", `/api/chats/${script.tag}`, { provider: "removed", model: "private" });
  await page.goto(`/chat/${script.tag}`);
  const { send, log } = chatPage(page);
  await expect(page.getByText("is no longer connected")).toBeVisible();
  await page.getByRole("button", { name: "Choose a model" }).click();
  await page.getByRole("option", { name: "main" }).click();
  await expect(page.getByText("is no longer connected")).toHaveCount(0);
  await send(script.tag);
  await expect(log).toContainText("Answered.");
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 700 } });
  test("Enter makes a new line", async ({ page }) => {
    await page.goto("/");
    const { box, type } = chatPage(page);
    await type("One");
    await box.press("Enter");
    await expect(box).toHaveValue("One\n");
  });
});
