import { MODEL_KEY, refuse, say } from "../tests/support/model-server.ts";
import { chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

test("effort and its options outlast a reload, and an answer is written again by another model", async ({
  page,
  model,
}) => {
  const script = model.script(refuse(400, "temperature is not supported"), say("First."), say("Second."));
  const { button, send, log, idle } = chatPage(page);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto("/");
  await button("Effort: default").click();
  await page.getByRole("menuitemradio", { name: "High" }).click();
  await button("Effort: high").click();
  await page.getByRole("menuitem", { name: "More options" }).click();
  await page.getByLabel("Temperature").fill("0.3");
  await expectAccessible(page);
  await button("Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await page.reload();
  await expect(button("Effort: high, with more options set")).toBeVisible();

  await send(`Begin ${script.tag}`);
  await expect(log).toContainText(/First\..*without the chosen temperature.*Answered by main/);
  expect(script.requests[0]!.body).toMatchObject({ reasoning_effort: "high", temperature: 0.3 });
  await idle();
  await button("Answer again with another model").click();
  await page.getByPlaceholder("Search models").fill("another");
  await page
    .getByRole("option", { name: /another/ })
    .first()
    .click();
  await expect(log).toContainText(/Second\..*2 \/ 2.*Answered by another/);
  await expect(button("Model: another")).toBeVisible();
});

test("a chat that names only its provider shows the model that will answer", async ({ page, model }) => {
  const { tag } = model.script();
  const data = { name: "Second", baseUrl: model.url, apiKey: MODEL_KEY, defaultModel: "its-own" };
  const { id } = await (await page.request.post("/api/providers", { data })).json();
  try {
    await page.request.patch(`/api/chats/${tag}`, { data: { provider: id } });
    await page.goto(`/chat/${tag}`);
    const { button, send, log } = chatPage(page);
    await expect(button("Model: its-own")).toBeVisible();
    await send(tag);
    await expect(log).toContainText("Answered by its-own");
  } finally {
    await page.request.delete(`/api/providers/${id}`, { data: {} });
  }
});
