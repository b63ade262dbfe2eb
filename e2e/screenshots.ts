// `npm run screenshots`: the README's pictures, from the built app. The model is scripted; the tools really run.
import { fileURLToPath } from "node:url";
import { call, say, startModelServer } from "../tests/support/model-server.ts";
import { chatPage } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const EARLIER_CHATS = [
  "Sourdough timings",
  "Index for the orders table",
  "Three days in Lisbon",
  "Reply to the landlord",
];

const SEARCH = `let best = [1, 0];
for (let start = 1; start < 1e9; start++) {
  let steps = 0;
  for (let n = start; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  if (steps > best[1]) best = [start, steps];
}
best`;

const PLAN = `Each step takes $n$ to $n/2$ if it is even, and to $3n + 1$ if it is odd. I will:

1. Try **every** starting number, and count its steps
2. Save the record holders, and write up what I find`;

test.use({ viewport: { width: 1180, height: 660 }, deviceScaleFactor: 2, reducedMotion: "reduce" });

test("a stopped run, light and dark", async ({ page, ownApp }) => {
  const model = await startModelServer({ models: [{ id: "scripted-model", context_length: 32_768 }] });
  const app = await ownApp({ ...model.env, OPENAI_MODEL: "scripted-model" });
  const { untagged: script } = model;
  for (const [at, title] of EARLIER_CHATS.entries()) {
    script.task.add(say(title));
    await app.request("POST", "/api/run", { text: title });
    await script.task.arrived(at);
  }
  script.add((request) => {
    request.text(PLAN);
    call(
      ["run_javascript", { code: `// Search up to a billion\n${SEARCH}` }],
      ["run_sql", { query: 'select * from "records.csv" order by steps desc' }],
      ["run_javascript", { code: "// Check the longest chain again" }],
    )(request);
  });

  await page.goto(app.url);
  const { send, log, button, idle } = chatPage(page);
  await send("Which number under a billion has the longest Collatz chain?");
  await expect(log).toContainText("Running");
  await button("Stop").click();
  await expect(log).toContainText("2 never started");
  await idle();
  await expect(log.locator("math")).toHaveCount(3);
  await expect(page.getByRole("button", { name: /^Stop/ })).toHaveCount(0);
  await page.mouse.move(0, 0);

  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({
      path: fileURLToPath(new URL(`../docs/images/stopped-${colorScheme}.png`, import.meta.url)),
    });
  }
  await model.close();
});
