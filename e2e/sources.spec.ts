import { pdfOf } from "../tests/chats/samples.ts";
import { searchFor, startEngine } from "../tests/sources/engine.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("search is set up, and citations show their passage and open it, until the file is deleted", async ({
  page,
  context,
  model,
  ownApp,
}) => {
  const [app, engine] = await Promise.all([ownApp(model.env), startEngine()]);
  const { log, button, send, idle } = chatPage(page);
  await page.goto(`${app.url}/settings/tools`);
  await button("Set up search").click();
  await page.getByLabel("Address").fill(engine.origin);
  await button("Save and test").click();
  await expect(page.getByText("It works.")).toBeVisible();

  const { id } = (await app.request("POST", "/api/projects", { name: "Harbour" })).json;
  const pdf = pdfOf(["The office opens at eight.", "Lifeboats moor for free."]);
  await fetch(`${app.url}/api/projects/${id}/files?name=bylaws.pdf`, { method: "POST", body: pdf });
  await expect.poll(async () => (await app.request("GET", `/api/projects/${id}/search?q=moor`)).text).toContain("free");
  const script = model.script(
    call(searchFor("tides moon")),
    call(["search_files", { query: "lifeboats" }]),
    hang("High at six [1], and free[3]. Not [9], nor `list [2]`."),
    say("As I said [3]."),
  );
  await app.request("PATCH", `/api/chats/${script.tag}`, { projectId: id });
  await page.goto(`${app.url}/chat/${script.tag}`);
  await send(script.tag);
  const marks = log.getByRole("button", { name: /^Source \d/ });
  await expect(marks).toHaveText(["[1]", "[3]"]);
  await button("Stop").click();
  await expect(log.getByRole("list", { name: "Sources" })).toHaveText(/^1\.On tides.*3\.bylaws\.pdf, page 2$/);

  await marks.first().hover();
  const web = page.getByRole("dialog", { name: "Source 1" });
  await expect(web).toContainText("About tides.");
  await expect(web.getByRole("link")).toHaveAttribute("href", `${engine.origin}/tides`);
  await expectAccessible(page);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button("Copy the answer").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/\[3\] bylaws\.pdf, page 2$/);

  await send("Again?");
  await expect(marks).toHaveCount(3);
  await idle();
  await marks.last().press("Space");
  const passage = page.getByRole("dialog", { name: "Source 3" });
  await expect(passage).toContainText("Lifeboats moor for free.");
  await passage.getByRole("button", { name: "bylaws.pdf, page 2" }).press("Enter");
  const panel = page.getByRole("region", { name: "File panel" });
  await expect(panel.locator('[src*="#page=2"], [href*="#page=2"]')).toBeVisible();

  await app.request("DELETE", `/api/projects/${id}`);
  await page.reload();
  await marks.last().click();
  await expect(passage).toContainText(/this file was deleted.*Lifeboats moor for free/);
  await engine.close();
});
