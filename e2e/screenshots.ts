// `npm run screenshots`: the README's pictures, from the built app. The model is scripted; the tools really run.
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { pdfOf } from "../tests/chats/samples.ts";
import type { App } from "../tests/support/app.ts";
import { call, type ModelServer, say, startModelServer } from "../tests/support/model-server.ts";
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

const LEASE = [
  "Lease of the ground floor at 4 Quay Street.",
  "From April to October, the tenant may put up to six tables on the terrace.",
];

const SALES = `Month,Place,Takings
${["Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct"]
  .flatMap((month, at) => [
    `${month},Inside,${9000 - at * 150}`,
    `${month},Terrace,${[18, 34, 52, 71, 66, 39, 14][at]}00`,
  ])
  .join("\n")}`;

const CHART = {
  data: { url: "terrace.csv" },
  mark: "bar",
  height: 130,
  encoding: { x: { field: "Month", sort: null, title: null }, y: { field: "Takings", type: "quantitative" } },
};

const ANSWER = `The lease allows six tables, from April to October [1]. They took **€29,400**, most of it in summer.

\`\`\`vega-lite
${JSON.stringify(CHART)}
\`\`\``;

test.use({ viewport: { width: 1000, height: 720 }, deviceScaleFactor: 2, reducedMotion: "reduce" });

let model: ModelServer;
test.beforeEach(async () => {
  model = await startModelServer({ models: [{ id: "scripted-model", context_length: 32_768 }] });
});
test.afterEach(() => model.close());

/** Fills the sidebar, and gives the id of its project. */
async function furnish(app: App): Promise<string> {
  for (const [at, title] of EARLIER_CHATS.entries()) {
    model.untagged.task.add(say(title));
    await app.request("POST", "/api/run", { text: title });
    await model.untagged.task.arrived(at);
  }
  return (await app.request("POST", "/api/projects", { name: "The café" })).json.id;
}

async function photograph(page: Page, name: string, prepare?: () => Promise<void>) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await prepare?.();
    await page.screenshot({
      path: fileURLToPath(new URL(`../docs/images/${name}-${colorScheme}.png`, import.meta.url)),
    });
  }
}

test("a stopped run", async ({ page, ownApp }) => {
  const app = await ownApp({ ...model.env, OPENAI_MODEL: "scripted-model" });
  await furnish(app);
  model.untagged.add((request) => {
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
  await photograph(page, "stopped");
});

test("a cited answer with a chart", async ({ page, ownApp }) => {
  const app = await ownApp({ ...model.env, OPENAI_MODEL: "scripted-model" });
  const projectId = await furnish(app);
  for (const [name, body] of Object.entries({ "lease.pdf": pdfOf(LEASE), "sales.csv": SALES })) {
    await fetch(`${app.url}/api/projects/${projectId}/files?name=${name}`, { method: "POST", body });
  }
  const query = `select Month, Takings from "sales.csv" where Place = 'Terrace'`;
  model.untagged.add(
    call(["search_files", { query: "tables allowed" }], ["run_sql", { query, save_as: "terrace.csv" }]),
    say(ANSWER),
  );
  model.untagged.task.add(say("The terrace"));
  const text = "What may we put on the terrace, and what did it earn?";
  await app.request("POST", "/api/run", { chatId: "terrace", projectId, text });
  await model.untagged.task.arrived(EARLIER_CHATS.length);

  const { log, button } = chatPage(page);
  // A chart is drawn in the page's colours, so the chat is opened anew for each.
  await photograph(page, "cited", async () => {
    await page.goto(`${app.url}/chat/terrace`);
    await expect(log.getByRole("list", { name: "Sources" })).toContainText("lease.pdf, page 2");
    await expect(button("Save the chart")).toBeVisible();
    await page.waitForLoadState("networkidle");
  });
});
