import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, say } from "../tests/support/model-server.ts";
import { beginChat, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const publish = (label: string): [string, object] => [labTool("publish"), { label }];

test("approvals survive a reload, and are approved, denied with a reason, or always allowed", async ({
  page,
  model,
  lab,
}) => {
  const script = model.script(
    call(publish("first"), publish("second")),
    call(publish("third")),
    call(publish("fourth")),
    say("All done."),
  );
  const { log, button } = await beginChat(page, script);
  await expect(button("Approve")).toHaveCount(2);
  await page.reload();
  await expect(log).toContainText(/first.*second/);
  await expectAccessible(page);

  await button("Approve").first().click();
  await expect(button("Approve")).toHaveCount(1);
  // The second click of a double click must not approve the call that has moved under the pointer.
  await expect(button("Approve")).toBeEnabled();
  await button("Approve").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByLabel("Reason for denying").fill("Not on a Friday");
  await button("Deny").click();
  await expect(log).toContainText("third");
  expect(script.requests[1]!.prompt).toContain("Not on a Friday");

  await button("Always allow in this chat").click();
  await expect(log).toContainText("All done.");
  expect(lab.calls().filter((entry) => /^effect (first|second|third|fourth)/.test(entry))).toEqual([
    "effect first",
    "effect third",
    "effect fourth",
  ]);
});

test("a question is answered by an option, and a new message sets one aside", async ({ page, model }) => {
  const ask = call(["ask_user", { question: "Tea or coffee?", options: ["Tea", "Coffee"] }]);
  const script = model.script(ask, ask, hang("Moving on"));
  const { log, button, send } = await beginChat(page, script);
  await button("Tea").click();
  await expect(log).toContainText("You said: Tea");
  await expect(button("Coffee")).toBeEnabled();
  await send("Never mind");
  await expect(log).toContainText(/Set aside for your next message.*Moving on/);
  await expect(button("Coffee")).toHaveCount(0);
});

test("an MCP server's question is a form drawn from its schema", async ({ page, model }) => {
  const properties = {
    name: { type: "string", title: "Name" },
    seats: { type: "integer", title: "Seats", minimum: 1, default: 2 },
    room: { type: "string", title: "Room", oneOf: [{ const: "n", title: "North" }] },
    window: { type: "boolean", title: "By the window" },
  };
  const schema = { type: "object", properties, required: ["name", "room"] };
  const script = model.script(call([labTool("ask"), { text: "Book a table?", schema }]), say("Booked."));
  const { log, button } = await beginChat(page, script);
  await log.getByLabel("Name").fill("Zoë");
  await log.getByLabel("Room").selectOption("North");
  await log.getByLabel("By the window").check();
  await button("Answer").click();
  await expect(log).toContainText("Booked.");
  expect(script.requests[1]!.texts("tool")[0]).toContain('{"name":"Zoë","seats":2,"room":"n","window":true}');
});

test("a message typed during a run steers its next step, and cancels nothing", async ({ page, model }) => {
  const script = model.script(hang("Working"), say("In blue."));
  const { log, send } = await beginChat(page, script);
  await expect(log).toContainText("Working");
  await send("Make it blue");
  await expect(log).toContainText(/Make it blue.*next step/);
  script.requests[0]!.finish();
  await expect(log).toContainText(/Make it blueYou steeredIn blue\./);
  expect(script.requests[0]!.cutOff).toBe(false);
});

test("a follow-up waits for the end, can be withdrawn or edited, and comes back after Stop", async ({
  page,
  model,
}) => {
  const script = model.script(hang("One"), hang("Two"));
  const { log, button, box, type } = await beginChat(page, script);
  const queue = async (text: string) => {
    await type(text);
    await button("Queue").click();
  };
  await expect(log).toContainText("One");
  await queue("Withdrawn");
  await button("Withdraw the follow-up").click();
  await queue("Secnod");
  await button("Edit the follow-up").click();
  await expect(box).toHaveValue("Secnod");
  await queue("Second");
  await queue("Third");

  script.requests[0]!.finish();
  await expect(log).toContainText(/Second.*Two/);
  expect(script.requests[1]!.texts("user").slice(1)).toEqual(["Second"]);
  await button("Stop").click();
  await expect(log).toContainText("You stopped");
  await expect(box).toHaveValue("Third");
  expect(script.requests).toHaveLength(2);
});

test("/compact can be stopped, and otherwise shortens only what the model reads", async ({ page, model }) => {
  const script = model.script(say("An old answer."), say("A newer one."));
  const { log, button, send, idle } = await beginChat(page, script);
  await script.task.arrived(0);
  await idle();
  await send("More");
  await expect(log).toContainText("A newer one.");
  await idle();

  script.task.add(hang("Half a summ"), say(`The gist of ${script.tag}`));
  await send("/compact");
  const stopped = await script.task.arrived(1);
  await button("Stop").click();
  await stopped.closed;
  await idle();

  await send("/compact keep the dates");
  await log.getByText("Older turns were summarised").click();
  await expect(log).toContainText("The gist of");
  expect(script.task.requests[2]!.prompt).toContain("keep the dates");
  await send("And now?");
  expect((await script.arrived(2)).prompt).not.toContain("An old answer.");
  await expect(log).toContainText("An old answer.");
});

test("regenerating and editing make branches, and the choice is stored", async ({ page, model }) => {
  const script = model.script(say("Original."), say("Regenerated."), say("After the edit."));
  const { log, button } = await beginChat(page, script);
  await button("Regenerate").click();
  await expect(log).toContainText(/Regenerated\.2 \/ 2/);
  await button("Edit").click();
  await page.getByLabel("Edited text").fill(`Edited ${script.tag}`);
  await button("Save and send").click();
  await expect(log).toContainText(/Edited.*After the edit\.3 \/ 3/);

  await button("Previous branch").click();
  await expect(log).toContainText(/Begin.*Regenerated\.2 \/ 3/);
  await expect(button("Previous branch")).toBeFocused();
  await page.reload();
  await expect(log).toContainText(/Begin.*Regenerated\.2 \/ 3/);
});

test("a running call's output streams into its card, and is kept after Stop", async ({ page, model }) => {
  const script = model.script(
    call(["run_javascript", { code: "\n// Count\nconsole.log(6 * 7 + ' so far'); for (;;);" }]),
  );
  const { log, button } = await beginChat(page, script);
  await expect(log).toContainText(/Running.*42 so far/);
  await button("Stop").click();
  await log.getByText("Interrupted", { exact: true }).click();
  await expect(log).toContainText(/What happened.*42 so far/s);
});

test("what a tool made is on its card and among the chat's files", async ({ page, model }) => {
  const script = model.script(call(["write_file", { name: "plan.md", content: "# Plan" }], [labTool("image"), {}]));
  const { log, chooseFromMenu } = await beginChat(page, script);
  await expect(log.locator("img")).toHaveJSProperty("naturalWidth", 1);
  await expect(log.getByRole("button", { name: "Open plan.md" })).toBeVisible();
  await chooseFromMenu("Files");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download plan.md" }).click();
  expect((await download).suggestedFilename()).toBe("plan.md");
});

test("the model is picked by searching, and remembered for the chat", async ({ page, model }) => {
  const script = model.script(say("First."));
  const { button, send, log } = await beginChat(page, script);
  await expect(log).toContainText("First.");
  await button("Model: main").click();
  await expect(page.getByRole("option")).toHaveCount(2);
  await page.getByRole("combobox").fill("my-own");
  await page.getByRole("option", { name: /my-own/ }).click();
  await expect(button("Model: my-own")).toBeVisible();
  await page.reload();
  await expect(button("Model: my-own")).toBeVisible();
  await send("Again");
  expect((await script.arrived(1)).body.model).toBe("my-own");
});
