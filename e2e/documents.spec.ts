import { pdfOf } from "../tests/chats/samples.ts";
import { docxOf, heading, paragraph } from "../tests/files/samples.ts";
import { hang } from "../tests/support/model-server.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("documents, scans and other files are attached, and each says how the model gets it", async ({ page, model }) => {
  const script = model.script(hang("Read."));
  await page.goto(`/chat/${script.tag}`);
  const { log, send } = chatPage(page);
  const files = {
    "manual.docx": docxOf(heading("Tides") + paragraph("Calm. ".repeat(20_000))),
    "trips.csv": `boat,trips\n${"Puffin,3\n".repeat(300)}`,
    "scan.pdf": pdfOf([""]),
    "horn.mp3": "ID3\x04\0\0\0\0",
  };
  await page
    .locator('input[type="file"][multiple]')
    .setInputFiles(Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })));
  const chosen = page.getByRole("list", { name: "Attachments" });
  await expect(chosen).toContainText("Only a model that sees images can read page 1");
  await expect(chosen).toContainText("Only code can read this file");
  await send(script.tag);
  await expect(log).toContainText("Read.");
  await expect(log).toContainText("Too long to send whole: the model reads it in parts.");
  await expect(log).toContainText("A large table");
  await expectAccessible(page);
});
