import { labTool } from "../tests/support/mcp-lab.ts";
import { call, hang, refuse, say, silence } from "../tests/support/model-server.ts";
import { beginChat, chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("a new chat streams its answer, gets an address, and is the same after a reload", async ({ page, model }) => {
  const script = model.script(hang("Half, "));
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => line.type() === "error" && errors.push(line.text()));
  await page.goto("/");
  const { send, log, button, idle } = chatPage(page);
  await expect(button("Send")).toBeDisabled();
  await send(script.tag);
  await expect(log).toContainText("Half,");
  await expect(page).toHaveURL(/\/chat\/\w+$/);

  const request = await script.arrived();
  request.text("and the **rest**.");
  request.finish();
  await idle();
  await expect(log).toContainText("Half, and the rest.");
  const live = await log.textContent();
  await page.reload();
  await expect(log).toHaveText(live!);
  expect(errors).toEqual([]);
});

test("Stop closes the model's connection, and its marker is there after a reload", async ({ page, model }) => {
  const script = model.script(hang("So far"), say("Next."));
  const { log, button, send } = await beginChat(page, script);
  await expect(log).toContainText("So far");
  await button("Stop").click();
  await script.requests[0]!.closed;
  await expect(log).toContainText("You stopped this answer");

  await page.reload();
  await expect(log).toContainText(/So far.*You stopped this answer/);
  await send("Something else");
  await expect(log).toContainText("Next.");
  expect(script.requests[1]!.prompt).toContain("<system-reminder>");
  await expect(button("Continue")).toHaveCount(0);
});

test("the marker says what became of each call, and the details say when", async ({ page, model, lab }) => {
  const held = { label: "marker", hold: true };
  const script = model.script(call([labTool("progress"), held], [labTool("write"), {}], [labTool("write"), {}]));
  const { log, button } = await beginChat(page, script);
  await expect(log.getByRole("progressbar")).toHaveAttribute("value", "0.5");
  await page.keyboard.press("Escape");
  await expect(log).toContainText(
    "You stopped this answer · 1 call interrupted, it may have had effects · 2 never started",
  );
  await lab.saw("cancelled", "marker");

  await button("Details").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    /Request to main/,
    /Interrupted, may have had effects/,
    /Never started/,
    /Never started/,
  ]);
  await expectAccessible(page);
});

test("Esc shows at once, and stops a run whose request it overtakes", async ({ page, model }) => {
  const script = model.script(silence);
  const stopAsked = page.waitForRequest("**/stop");
  let letThrough = () => {};
  await page.route("**/api/chat", (route) => {
    letThrough = () => void route.continue();
  });
  const { log } = await beginChat(page, script);
  await page.keyboard.press("Escape");
  await expect(log).toContainText("Stopping…");
  await stopAsked;
  letThrough();
  await expect(log).toContainText("You stopped");
});

test("a Stop that is stuck drops the stream, and the ending is still the user's", async ({ page, model }) => {
  const script = model.script(hang("So far"));
  const { log, button } = await beginChat(page, script);
  await expect(log).toContainText("So far");
  await page.route("**/stop", (route) => script.requests[0]!.closed.then(() => route.continue()));
  await button("Stop").click();
  await expect(log).toContainText("You stopped");
});

test("a run ends with its tab, and another tab can continue it", async ({ page, context, model }) => {
  const script = model.script(hang("The start"), say("The rest."));
  await expect((await beginChat(page, script)).log).toContainText("The start");
  await page.close();
  await script.requests[0]!.closed;

  const second = await context.newPage();
  await second.goto(`/chat/${script.tag}`);
  const { log, button } = chatPage(second);
  await expect(log).toContainText(/The start.*Stopped when the tab closed/);
  await button("Continue").click();
  await expect(log).toContainText("The rest.");
});

test("a chat that keeps running is watched again after a reload, and can be stopped", async ({ page, model }) => {
  const script = model.script(hang("Before"));
  await page.goto(`/chat/${script.tag}`);
  const { log, button, send, chooseFromMenu } = chatPage(page);
  await chooseFromMenu("Instructions and options");
  await page.getByLabel("Instructions").fill("Answer in Welsh.");
  await page.getByRole("switch", { name: "Keep running when I leave" }).click();
  await button("Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await send(script.tag);
  const request = await script.arrived();
  expect(request.texts("system")[0]).toContain("Answer in Welsh.");

  await page.reload();
  await expect(log).toContainText("Before");
  request.text(" and after");
  await expect(log).toContainText("Before and after");
  await button("Stop").click();
  await request.closed;
  await expect(log).toContainText(/Answer:Before and afterYou stopped/);
});

test("“Keep running when I leave” applies to the answer that is running", async ({ page, model, app }) => {
  const script = model.script(hang("Before"), hang("Again"));
  const { log, button, send, idle, chooseFromMenu } = await beginChat(page, script);
  await expect(log).toContainText("Before");
  await chooseFromMenu("Instructions and options");
  await page.getByRole("switch", { name: "Keep running when I leave" }).click();
  await button("Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.reload();
  await expect(log).toContainText("Before");
  say(" and after")(script.requests[0]!);
  await expect(log).toContainText("Before and after");
  await idle();

  await send("More");
  await expect(log).toContainText("Again");
  await app.request("PATCH", `/api/chats/${script.tag}`, { onDisconnect: null });
  await page.reload();
  await expect(log).toContainText("Stopped when the tab closed");
});

test("an open tab notices a run that begins elsewhere", async ({ page, model, app }) => {
  const script = model.script(say("First."), hang("From afar"));
  const { log, button, idle } = await beginChat(page, script);
  await expect(log).toContainText("First.");
  await idle();
  const elsewhere = app.request("POST", "/api/run", { chatId: script.tag, text: "Again" });
  await expect(log).toContainText("From afar");
  await button("Stop").click();
  expect((await elsewhere).json.metadata).toMatchObject({ status: "cancelled", reason: "user" });
});

test("seven chats run at once, and moving between them stops none", async ({ page, model }) => {
  const scripts = Array.from({ length: 7 }, (_, at) => model.script(hang(`Answer ${at}`)));
  await page.goto("/");
  const { log, send, button } = chatPage(page);
  for (const [at, script] of scripts.entries()) {
    await page.getByRole("link", { name: "New chat", exact: true }).click();
    await expect(log).toBeEmpty();
    await send(script.tag);
    await expect(log).toContainText(`Answer ${at}`);
  }
  await button("Stop").click();
  await expect(log).toContainText("You stopped");
  await page.goBack();
  scripts[5]!.requests[0]!.text(" goes on");
  await expect(log).toContainText("Answer 5 goes on");
  expect(scripts.map((script) => script.requests[0]!.isOpen)).toEqual([true, true, true, true, true, true, false]);
});

test("seven tabs each run a chat, though they share six connections", async ({ context, model }) => {
  const scripts = Array.from({ length: 7 }, () => model.script(hang("Working")));
  for (const script of scripts) {
    const { log } = await beginChat(await context.newPage(), script);
    await expect(log).toContainText("Working");
  }
  expect(scripts.every((script) => script.requests[0]!.isOpen)).toBe(true);
});

test("a fourth chat runs also where WebSockets do not get through", async ({ page, model }) => {
  await page.addInitScript(() => {
    globalThis.WebSocket = new Proxy(WebSocket, { construct: (Real, [url]) => new Real(`${url}-is-not-passed`) });
  });
  await page.goto("/");
  const { log, send } = chatPage(page);
  for (let at = 0; at < 4; at++) {
    await page.getByRole("link", { name: "New chat", exact: true }).click();
    await expect(log).toBeEmpty();
    await send(model.script(hang(`Answer ${at}`)).tag);
    await expect(log).toContainText(`Answer ${at}`);
  }
});

test("a wait before a retry counts down, and Stop ends it", async ({ page, model }) => {
  const script = model.script(refuse(429, "Slow down", { "retry-after": "50" }));
  await page.clock.install();
  const { log, button } = await beginChat(page, script);
  await expect(log).toContainText(/Trying again in [45]\d s\..*Slow down/);
  await page.clock.fastForward(25_000);
  await expect(log).toContainText(/Trying again in [12]\d s/);
  await button("Stop").click();
  await expect(log).toContainText("You stopped");
  await expect(log).not.toContainText("Trying again");
  expect(script.requests).toHaveLength(1);
});

test("a failure shows the provider's words, and Retry answers again", async ({ page, model }) => {
  const script = model.script(refuse(401, "That key has expired"), say("Better."));
  const { log, button } = await beginChat(page, script);
  await expect(log).toContainText("That key has expired");
  await button("Retry").click();
  await expect(log).toContainText("Better.");
  await expect(log).not.toContainText("That key has expired");
});
