import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { call, hang, say, textOf } from "../tests/support/model-server.ts";
import { workbook } from "../tests/tables/support.ts";
import { beginChat, chatPage, expectAccessible } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";

const fenced = (language: string, source: string | object) =>
  `\`\`\`${language}\n${typeof source === "string" ? source : JSON.stringify(source)}\n\`\`\`\n\n`;

const bars = (url: string, x: string, y: string) => ({
  title: "Sales",
  data: { url },
  mark: "bar",
  encoding: { x: { field: x, type: "nominal" }, y: { field: y, type: "quantitative" } },
});

async function downloadBy(page: Page, act: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

test("an analyst gets totals and a chart, has it corrected, and takes it and a clean workbook away", async ({
  page,
  model,
}) => {
  const both = `(from "shop.csv" union all by name from "web.xlsx/Orders")`;
  const totals = `select strftime(Day, '%Y-%m') as month, sum(Amount) as total from ${both} group by 1 order by 1`;
  const script = model.script(
    call(["run_sql", { query: totals, save_as: "totals.csv" }]),
    call(["run_sql", { query: `from ${both} order by Day`, save_as: "All sales.xlsx" }]),
    say(
      `${fenced("vega-lite", bars("totals.csv", "month", "sum"))}Here is [the workbook](sandbox:/mnt/data/All sales.xlsx).`,
    ),
    say(fenced("vega-lite", bars("./totals.csv", "month", "total"))),
  );
  await page.goto(`/chat/${script.tag}`);
  const { log, send, button } = chatPage(page);
  const orders = [
    ["Day", "Amount"],
    ["2026-03-09", 100],
    ["2026-04-01", 50],
  ];
  await page.locator("input[type=file]").setInputFiles([
    {
      name: "shop.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("Day;Amount\n02.03.2026;1.200,50\n13.04.2026;7,00\n"),
    },
    { name: "web.xlsx", mimeType: "application/octet-stream", buffer: Buffer.from(workbook({ Orders: orders })) },
  ]);
  await send(`Totals by month, please. ${script.tag}`);
  await expect(log.getByRole("cell", { name: /^1300\.50?$/ })).toBeVisible();

  await expect(log).toContainText("The data has no field “sum”. It has “month”, “total”.");
  await button("Ask the model to fix it").click();
  await expect(log.getByLabel("month: 2026-03; total: 1300.5")).toBeVisible();
  expect(textOf(script.requests.at(-1).body.messages.at(-1))).toContain("no field “sum”");
  await expectAccessible(page);

  async function saveAs(format: string) {
    await button("Save the chart").click();
    return downloadBy(page, () => page.getByRole("menuitem", { name: format }).click());
  }
  const svg = await saveAs("SVG");
  expect([svg.name, svg.bytes.toString()]).toEqual(["Sales.svg", expect.stringContaining(">2026-04<")]);
  const png = await saveAs("PNG");
  expect([png.bytes.toString("latin1", 1, 4), png.bytes.readUInt32BE(16)]).toEqual(["PNG", 1504]);

  await log.getByRole("link", { name: "the workbook" }).click();
  const panel = page.getByRole("region", { name: "File panel" });
  await expect(panel.getByRole("row")).toHaveCount(5);
  const book = await downloadBy(page, () => panel.getByRole("link", { name: /^Download/ }).click());
  expect([book.name, book.bytes.toString("latin1", 0, 2)]).toEqual(["All sales.xlsx", "PK"]);
});

test("each chart keeps the data that it was made from, and a block waits until it is whole", async ({
  page,
  model,
}) => {
  const write = (boat: string) => call(["write_file", { name: "fleet.csv", content: `boat,trips\n${boat},3\n` }]);
  const chart = fenced("vega-lite", bars("fleet.csv", "boat", "trips"));
  const script = model.script(
    write("Puffin"),
    say(chart),
    say(chart),
    write("Gannet"),
    hang(`${chart}[Log](log.md)\n\n\`\`\`mermaid\ngraph TD; A--`),
  );
  const { log, send, button, idle } = await beginChat(page, script);
  for (const drawn of [1, 2]) {
    await expect(button("Save the chart")).toHaveCount(drawn);
    await idle();
    await send("Again");
  }
  await expect(log).toContainText("Drawing a diagram…");
  await button("Stop").click();
  await expect(log.locator("pre")).toHaveText("graph TD; A--");
  await page.reload();
  await expect(log.getByRole("figure")).toHaveText([
    /Puffin.*as it was then/,
    /Puffin.*as it was then/,
    /Gannet.*fleet.csv$/,
  ]);
  await expect(log).toContainText("Log (this chat has no file “log.md”)");
});

test("drawings load nothing and link nowhere, and an endless one ends alone", async ({ page, model, baseURL }) => {
  const asked: string[] = [];
  page.context().on("request", (request) => request.url().includes("outside") && asked.push(request.url()));
  const diagram = `graph TD\nA["<a href='/outside'>Quay</a>"]:::fixed --> B\nclick B "/outside"\nC@{ img: "/outside.png" }`;
  const values = [{ to: "/outside" }];
  const linked = {
    data: { values },
    mark: { type: "bar", fill: "url(/outside.svg#a)" },
    encoding: { href: { field: "to" } },
  };
  const slow = {
    data: { sequence: { start: 0, stop: 1 } },
    transform: [{ filter: `test('(a+)+$', '${"a".repeat(60)}!')` }],
    mark: "bar",
  };
  const charts = [linked, bars(`${baseURL}/outside.csv`, "a", "b"), slow, { data: { values }, mark: "point" }];
  const script = model.script(
    say(fenced("mermaid", diagram) + charts.map((chart) => fenced("vega-lite", chart)).join("")),
  );
  const { log, button } = await beginChat(page, script);
  await expect(log).toContainText("It takes more than 10 seconds to draw.", { timeout: 30_000 });
  await expect(button("Save the chart")).toHaveCount(2);
  await expect(log).toContainText("A chart reads only this chat's files");
  const drawings = await log
    .locator("svg[role=graphics-document]")
    .evaluateAll((all) => all.map((svg) => svg.outerHTML));
  expect(drawings[0]).toContain("Quay");
  expect(drawings.join()).not.toMatch(/<a\b|<image|href|class=|url\(\//);
  expect(asked).toEqual([]);
});
