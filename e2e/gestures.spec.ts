import type { Locator, Page } from "@playwright/test";
import { call, hang, say } from "../tests/support/model-server.ts";
import { beginChat } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

/** Near the right edge, which is where a neighbour slides to. */
async function spotOn(control: Locator) {
  const { x, y, width, height } = (await control.boundingBox())!;
  return [x + width - 6, y + height / 2] as const;
}

/** The page changes between the two clicks, however slow the machine is. */
async function doubleClick(page: Page, control: Locator, changed: () => Promise<unknown>) {
  await page.mouse.move(...(await spotOn(control)));
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    if (clickCount === 1) await changed();
  }
}

/** Two follow-ups, of which the first slides to where the second was when that is withdrawn. */
async function queueTwo(page: Page, script: { tag: string }) {
  const chat = await beginChat(page, script);
  await expect(chat.log).toContainText("Working");
  for (const text of ["One", "Two"]) {
    await chat.type(text);
    await chat.button("Queue").click();
  }
  const withdraw = chat.button("Withdraw the follow-up");
  await expect(withdraw).toHaveCount(2);
  return { ...chat, withdraw };
}

test("a double click withdraws one follow-up, stops without sending, and still selects a word", async ({
  page,
  model,
}) => {
  const { box, button, idle, log, withdraw } = await queueTwo(page, model.script(hang("Working")));
  await doubleClick(page, withdraw.last(), () => expect(withdraw).toHaveCount(1));
  await expect(withdraw).toHaveCount(1);

  await doubleClick(page, button("Stop"), async () => {
    await idle();
    await expect(button("Send")).toBeEnabled();
  });
  await expect(box).toHaveValue("One");

  await log.getByText("Working").dblclick({ position: { x: 10, y: 10 } });
  expect(await page.evaluate(() => `${getSelection()}`.trim())).toBe("Working");
});

test("a double click answers one question", async ({ page, model }) => {
  const ask = (question: string) => call(["ask_user", { question, options: ["Yes", "No"] }]);
  const { button, log } = await beginChat(page, model.script(ask("Tea?"), ask("Milk?"), say("Done.")));
  await button("Yes").click();
  await expect(log).toContainText("Milk?");
  await expect(button("Yes")).toBeEnabled();
  await button("Yes").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button("No").click();
  await expect(log).toContainText("You said: No");
});

test("a held Enter on Stop does not send, and quick clicks on Previous branch all count", async ({ page, model }) => {
  const { box, button, idle, log, type } = await beginChat(
    page,
    model.script(say("First"), say("Second"), hang("Third")),
  );
  for (const answer of ["First", "Second"]) {
    await expect(log).toContainText(answer);
    await button("Regenerate").click();
  }
  await expect(log).toContainText("Third");
  await type("Half a thought");
  await button("Stop").focus();
  await page.keyboard.down("Enter");
  await idle();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(box).toHaveValue("Half a thought");

  await button("Previous branch").click();
  await expect(log).toContainText("Second");
  await button("Previous branch").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(log).toContainText("First");
});

// Taps and keys go by the time between presses, so each event states its own.
test("a double tap withdraws one follow-up, and Enter twice on Withdraw does not send", async ({ page, model }) => {
  const { box, withdraw, type } = await queueTwo(page, model.script(hang("Working")));
  const input = await page.context().newCDPSession(page);
  const [x, y] = await spotOn(withdraw.last());
  let timestamp = Date.now() / 1000;
  for (const _ of [1, 2]) {
    timestamp += 0.15;
    await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], timestamp });
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    await expect(withdraw).toHaveCount(1);
  }

  await type("Half a thought");
  await withdraw.focus();
  for (const _ of [1, 2]) {
    timestamp += 0.15;
    const enter = { key: "Enter", windowsVirtualKeyCode: 13, timestamp };
    await input.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", ...enter });
    await input.send("Input.dispatchKeyEvent", { type: "keyUp", ...enter });
    await expect(box).toBeFocused();
  }
  await expect(box).toHaveValue("Half a thought");
});
