import { describe, expect, test, vi } from "vitest";
import { drawChart } from "../../lib/client/drawing/chart.ts";
import { addressesIn } from "../../lib/client/drawing/chart-spec.ts";
import { drawDiagram } from "../../lib/client/drawing/diagram.ts";

const look = { width: 600, dark: false };
const rows = () => [
  { month: "2026-03", shop: "Quay", "Sum (excl. VAT)": 12 },
  { month: "2026-04", shop: "Hill", "Sum (excl. VAT)": 30 },
];
const bars = (more = {}, x = {}, y = {}) => ({
  data: { url: "sums.csv" },
  mark: "bar",
  encoding: {
    x: { field: "shop", type: "nominal", ...x },
    y: { field: "Sum (excl. VAT)", type: "quantitative", ...y },
  },
  ...more,
});
const chart = (spec, data = { "sums.csv": rows() }) =>
  drawChart({ kind: "chart", source: typeof spec === "string" ? spec : JSON.stringify(spec), data, ...look });
const diagram = (source) => drawDiagram({ kind: "diagram", source, data: {}, ...look });

describe("a chart", () => {
  test("draws a file's rows at the width that there is, also from a column with a dot in its name", async () => {
    const { svg, width, description } = await chart(bars({ width: 2000 }));
    expect(svg).toContain("shop: Hill; Sum (excl. VAT): 30");
    expect([width, description]).toEqual([600, "bar chart of shop, Sum (excl. VAT)"]);
  });

  test("keeps March in March west of Greenwich", async ({ onTestFinished }) => {
    vi.stubEnv("TZ", "America/Los_Angeles");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { svg } = await chart(bars({}, { field: "month", type: "ordinal", timeUnit: "yearmonth" }));
    expect(svg).toMatch(/Mar 2026; Sum \(excl. VAT\): 12/);
  });

  test("takes a property of a JSON file, fields that transforms make, and JSON with a comment", async () => {
    const data = { url: "a.json", format: { property: "list" } };
    const transform = [{ fold: ["a", "b"] }, { calculate: "datum.value * 2", as: "twice" }];
    const spec = JSON.stringify(bars({ data, transform }, { field: "key" }, { field: "twice" }));
    const { svg } = await chart(`// Doubled\n${spec}`, { "a.json": '{"list":[{"a":1,"b":4}]}' });
    expect(svg).toContain("key: b; twice: 8");
  });

  test("names its files at any depth, and none in its rows", () => {
    const lookup = { lookup: "id", from: { data: { url: "b.csv" } } };
    const layer = [{ data: { url: "a.csv" }, transform: [lookup] }, { data: { values: [{ data: { url: "c" } }] } }];
    expect(addressesIn(JSON.stringify({ layer }))).toEqual(["a.csv", "b.csv"]);
  });

  test.each([
    ['{\n"mark": "bar"\n"data": {}}', "It is not valid JSON: comma expected on line 3."],
    [bars({}, { field: "store" }), "The data has no field “store”. It has “month”, “shop”, “Sum (excl. VAT)”."],
    [bars({}, {}, { field: "shop" }), "There is nothing to show"],
    [bars({ transform: [{ filter: "nonsense(1)" }] }), "nonsense"],
    [bars({ mark: "image" }), "cannot show images"],
    [bars({ mark: "pie" }), "“pie” is no mark"],
    [bars({ data: { sequence: { start: 0, stop: 1e12 } } }), "more than 50,000 values"],
    [bars({ transform: [{ calculate: "sequence(1e9)", as: "all" }] }), "more than 50,000 values"],
    [bars({}, {}, { axis: { tickCount: 1e9 } }), "Its tickCount asks"],
    [{ data: { values: [] } }, "It needs one of these: mark"],
  ])("that is broken says why: %#", async (spec, why) => {
    await expect(chart(spec)).rejects.toThrow(why);
  });
});

describe("a diagram", () => {
  test("is described by its own words, or else by its kind", async () => {
    expect((await diagram("graph TD\naccDescr: The way out\nA-->B")).description).toBe("The way out");
    expect((await diagram("sequenceDiagram\nA->>B: hi")).description).toBe("sequence diagram");
  });

  test.each([
    ["graph TD\nA-->", "line 2"],
    ["A-->B", "names no kind of diagram"],
  ])("%j says what is wrong", async (source, why) => {
    await expect(diagram(source)).rejects.toThrow(why);
  });
});
