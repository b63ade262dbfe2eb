// A call's card: what it shows before a person decides, and what it keeps afterwards.
import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { beginChat, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("an approval hides nothing, and its grant is listed while the run goes on", async ({ page, model }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const input = { label: "a\u001b[;m\u202e\u200b", "te\u00adxt": `${"\n".repeat(30)}the end` };
  const edit = { name: "plan.md", old_text: "Monday", new_text: "Friday" };
  const script = model.script(
    call([labTool("publish"), input]),
    call([labTool("publish"), {}], ["write_file", { name: "plan.md", content: "Monday" }], ["edit_file", edit]),
    hang("Going on"),
  );
  const { log, button, chooseFromMenu } = await beginChat(page, script);
  await expect(log.locator("mark")).toHaveText(["\\u001b", "\\u202e\\u200b", "\\u00ad"]);
  const isCut = (element) => element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  expect(await log.getByText("the end").locator("..").evaluate(isCut)).toBe(false);
  await expectAccessible(page);

  await button("Always allow in this chat").click();
  await expect(log).toContainText(/publish.*Approved, done.*publishDone.*Wrote plan.md.*Going on/s);
  await button(`${labTool("publish")} · Wrote plan.md · Edited plan.md`).click();
  await log.getByText("Edited plan.md, +1 −1").click();
  await expect(log.locator("del, ins")).toHaveText(["−Monday", "+Friday"]);
  await button("Show the raw input").click();
  await expect(log).toContainText("old_textMondaynew_textFriday");
  await chooseFromMenu("Instructions and options");
  await expect(page.getByRole("switch", { name: labTool("publish") })).toBeChecked();
  await page.keyboard.press("Escape");
  await button("Stop").click();
});

test("questions leave a record, and what is typed into one is not lost", async ({ page, model }) => {
  const properties = {
    name: { type: "string", title: "Name" },
    seats: { type: "integer", title: "Seats", default: 2 },
  };
  const script = model.script(
    call([labTool("ask"), { text: "Book a table?", schema: { type: "object", properties } }]),
    call(["ask_user", { question: "Wine?" }]),
    call(["ask_user", { question: "Dessert?" }]),
    say("Never said."),
  );
  const { log, box, button } = await beginChat(page, script);
  await log.getByLabel("Name").fill("Zoë");
  await page.keyboard.press("Escape");
  await expect(log.getByLabel("Name")).not.toBeFocused();
  await page.route("**/answer", (route) => route.abort(), { times: 1 });
  await button("Answer").click();
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await expect(button("Answer")).toBeEnabled();
  await page.reload();
  await expect(log.getByLabel("Name")).toHaveValue("Zoë");
  await log.getByLabel("Seats").clear();
  await button("Answer").click();
  await expect(log).toContainText(/Book a table\?You said: Name: Zoë.*Wine\?/);
  expect(script.requests[1].texts("tool")[0]).toContain('{"name":"Zoë"}');

  await button("Decline").click();
  await expect(log).toContainText("Dessert?");
  await log.getByLabel("Your answer").fill("Perhaps the");
  await button("Stop").click();
  await expect(box).toHaveValue("Perhaps the");
  await page.reload();
  await expect(log).toContainText(/You said: Name: Zoë.*Declined.*Wine\?You declined.*Dessert\?Not answered/);
  await expect(box).toHaveValue("Perhaps the");
});
