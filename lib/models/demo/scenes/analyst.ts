import { SALES } from "../../../protocol/demo-samples.ts";
import type { QueryResult } from "../../../protocol/tables.ts";
import type { Scene } from "../scene.ts";

const CLEAN = `select distinct Receipt, Date,
  upper(trim(Shop)[1]) || lower(trim(Shop)[2:]) as Shop, Amount
from "${SALES.name}"
order by Receipt`;

const TOTALS = `select strftime(Date, '%Y-%m') as Month, count(*) as Receipts, sum(Amount) as Total
from "clean-sales.xlsx"
group by Month
order by Month`;

const CHART = `{
  "title": "Pepper sales by month, 2026",
  "data": { "url": "totals.csv" },
  "mark": "bar",
  "encoding": {
    "x": { "field": "Month", "timeUnit": "month", "type": "ordinal", "title": null },
    "y": { "field": "Total", "type": "quantitative", "title": "Euros" }
  }
}`;

const monthName = (month: unknown): string => new Date(`${month}-15`).toLocaleString("en", { month: "long" });
const euros = (amount: unknown): string => Number(amount).toLocaleString("en", { style: "currency", currency: "EUR" });

export const analyst: Scene = {
  keyword: /\bchart/i,
  menu: "**chart**: untidy sales become totals, a chart and a clean workbook",
  samples: [SALES],
  steps: [
    {
      text: "Some receipts are in there twice, and the shops are spelled in several ways. I will clean that up first.",
      calls: [{ tool: "run_sql", input: { query: CLEAN, save_as: "clean-sales.xlsx" } }],
    },
    { text: "Now the totals.", calls: [{ tool: "run_sql", input: { query: TOTALS, save_as: "totals.csv" } }] },
  ],
  ending(results) {
    const [cleaned, totals] = results.slice(-2).map((result): QueryResult => JSON.parse(result));
    const months = totals?.rows.toSorted((a, b) => Number(b[2]) - Number(a[2])) ?? [];
    const [best, worst] = [months[0], months.at(-1)].map((row) => `**${monthName(row?.[0])}** (${euros(row?.[2])})`);
    return {
      text: `The best month was ${best}, and the weakest ${worst}.

\`\`\`vega-lite
${CHART}
\`\`\`

The ${cleaned?.rowCount} receipts that are left are in [clean-sales.xlsx](clean-sales.xlsx), for you to download. My words are a script, but the queries and their numbers are real.`,
    };
  },
};
