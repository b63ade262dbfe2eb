// The file panel: writing with the model, Undo, and pages that the model wrote.
import type { Page } from "@playwright/test";
import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, listenOnLoopback, type ModelRequest, type Step, say } from "../tests/support/model-server.ts";
import { beginChat, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const panelOf = (page: Page) => page.getByLabel("File panel", { exact: true });
const write = (name: string, content: string): [string, object] => ["write_file", { name, content }];
const edit = (name: string, old_text: string, new_text: string): [string, object] => [
  "edit_file",
  { name, old_text, new_text },
];

const writeOn = (request: ModelRequest, json: string) =>
  request.delta({ tool_calls: [{ index: 0, function: { arguments: json } }] });

/** Begins to write a file, and leaves the stream open. */
function draft(name: string, start: string): Step {
  return (request) => {
    request.delta({ tool_calls: [{ index: 0, id: "draft", type: "function", function: { name: "write_file" } }] });
    writeOn(request, JSON.stringify({ name, content: start }).slice(0, -2));
  };
}

test("a writer watches a draft, stops it, saves and edits it, goes on, and compares", async ({ page, model }) => {
  const script = model.script(
    draft("essay.md", "# Tides\n\nThe sea rises twice a day.\n\n"),
    call(edit("essay.md", "# Tides", "# Of tides")),
    say("Retitled."),
  );
  const { log, button, send } = await beginChat(page, script);
  const panel = panelOf(page);
  await expect(panel.getByRole("heading", { name: "Tides" })).toBeVisible();
  writeOn(await script.arrived(0), "One\\n\\nTwo\\n\\nThe moon pulls");
  await expect(panel).toContainText("The moon pulls");
  await button("Stop").click();
  await expect(log).toContainText("This draft made no file.");
  await page.reload();
  await expect(panel).toContainText("The moon pulls");
  await expectAccessible(page);

  await log.getByRole("button", { name: "Save what was written" }).click();
  await expect(log).toContainText("Saved as essay.md.");
  await button("Edit the file").click();
  const editor = panel.getByRole("textbox");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" it along.");
  await page.route("**/files?name=*", (route) => route.abort(), { times: 1 });
  await button("Save").click();
  await expect(panel.getByRole("alert")).toContainText("can't be reached");
  await page.reload();
  await expect(editor).toHaveValue(/pulls it along\.$/);

  await send("A better title");
  await expect(panel).toContainText("essay.md has changed since you began to edit it.");
  await expectAccessible(page);
  await button("Merge both").click();
  await expect(editor).toHaveValue(/^# Of tides.*pulls it along\.$/s);
  await button("Save").click();
  await expect(panel.getByRole("heading", { name: "Of tides" })).toBeVisible();

  await button("Changes").click();
  await expect(panel.locator("ins")).toHaveText(["+The moon pulls it along."]);
  await panel.getByLabel("From").selectOption({ index: 1 });
  await expect(panel.locator("ins")).toHaveText(["+# Of tides", "+The moon pulls it along."]);
  await expectAccessible(page);
  await button("Undo").click();
  await expect(log.getByRole("alert")).toHaveText("“essay.md” has been changed since, so nothing was undone.");
});

test("an agent is stopped half-way, and its edits are reviewed, undone and redone", async ({ page, model }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const script = model.script(
    call(write("plan.md", "Launch on Monday.\n")),
    say("Planned."),
    call(edit("plan.md", "Monday", "Friday"), write("notice.md", "We are late.\n")),
    call([labTool("publish"), { label: "The notice" }]),
    draft("budget.md", "Twice the money"),
  );
  const { log, button, send, idle } = await beginChat(page, script);
  const panel = panelOf(page);
  await expect(log).toContainText("Planned.");
  await idle();
  await send("Move it");
  await button("Approve").click();
  await expect(log.getByRole("region", { name: "Writing budget.md" })).toContainText("Twice the money");
  await button("Watch").click();
  await expect(panel).toContainText("Twice the money");
  await panel.getByRole("button", { name: "Stop" }).click();
  await expect(panel).toContainText("This draft made no file.");
  await page.keyboard.press("Escape");

  const changes = log.getByRole("region", { name: "Changed files" }).last();
  await expect(changes).toContainText(
    /Changed 2 files.*plan.md\+1 −1notice.mdNew.*cannot take back.*publishThe notice/,
  );
  await expectAccessible(page);
  await changes.getByRole("button", { name: "Review" }).click();
  await expect(panel.locator("del, ins")).toHaveText(["−Launch on Monday.", "+Launch on Friday.", "+We are late."]);
  await expectAccessible(page);
  await button("Close the panel").click();

  await changes.getByRole("button", { name: "Undo", exact: true }).dblclick();
  await expect(changes).toContainText(/Put back 2 files.*As it was.*Removed/);
  await page.reload();
  await changes.getByRole("button", { name: "Open notice.md" }).click();
  await expect(panel).toContainText("notice.md is not here");
  await button("All files").click();
  await panel.getByRole("button", { name: /^plan.md/ }).click();
  await expect(panel).toContainText("Launch on Monday.");
  await button("Close the panel").click();
  await button("Redo").click();
  await changes.getByRole("button", { name: "Open plan.md" }).click();
  await expect(panel).toContainText("Launch on Friday.");
});

test("a page runs once it is whole and asked for, and reaches neither the app nor the network", async ({
  page,
  model,
  app,
}) => {
  const reached: unknown[] = [];
  const other = await listenOnLoopback((request, response) => response.end(String(reached.push(request.url))));
  const to = other.origin;
  const html = `<img src="${to}/img"><link rel="prefetch" href="${to}/prefetch"><iframe src="${to}/frame"></iframe>
    <form action="${to}/form" onsubmit="localStorage.setItem('sent', 'Sent'); said.value = localStorage.sent">
    <button>Send</button></form><output id="said"></output><button onclick="location = '${app.url}/api/health'">Leave</button>
    <button onclick="document.forms[0].submit()">Force</button>
    <script>
      const tries = [() => fetch("${to}/fetch"), () => fetch("${app.url}/api/health", { mode: "no-cors" }),
        () => top.document.title, () => parent.document.title, () => open("${to}/popup").focus(), () => (top.location = "${to}/top")];
      Promise.allSettled(tries.map(async (one) => one())).then((all) => (said.value = [...new Set(all.map((one) => one.status))]));
    </script>`;
  const script = model.script(draft("app.html", html), hang("Here."));
  const { button } = await beginChat(page, script);
  const panel = panelOf(page);
  await expect(panel).toContainText("Promise.allSettled");
  await expect(panel.locator("iframe")).toHaveCount(0);
  writeOn(script.requests[0], '"}');
  script.requests[0].finish("tool_calls");
  await button("Run the page").click();

  const inner = page.frameLocator("iframe").frameLocator("iframe");
  await expect(inner.locator("output")).toHaveText("rejected");
  await expect(panel).toContainText("asked for something outside itself");
  for (const name of ["Leave", "Force"]) {
    await inner.getByRole("button", { name }).click();
    await expect(panel).toContainText("tried to go to another address, and was stopped");
    await button("Run again").click();
    await expect(inner.locator("output")).toHaveText("rejected");
  }
  await inner.getByRole("button", { name: "Send" }).click();
  await expect(inner.locator("output")).toHaveText("Sent");
  await button("Stop").click();
  await other.close();
  expect(reached).toEqual([]);
});
