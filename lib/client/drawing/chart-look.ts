// A chart in the page's colours, at the page's width.
import type { Config } from "vega-lite";
import { isSpec, type Spec } from "./chart-spec.ts";
import { FONT, type Look } from "./job.ts";

const LIGHT = {
  ink: "#201f1b",
  muted: "#645f54",
  line: "#e3dfd4",
  series: [
    "#1f7a87",
    "#d9922e",
    "#7b5ea7",
    "#5a9e55",
    "#c4506e",
    "#4a7fc1",
    "#8c6d4f",
    "#a3a635",
    "#d88bbd",
    "#7d7a72",
  ],
};
const DARK = {
  ink: "#ebe8df",
  muted: "#a8a498",
  line: "#3d3c37",
  series: [
    "#62b6c0",
    "#e8b560",
    "#b79ae0",
    "#8fcf98",
    "#f08aa2",
    "#85aef0",
    "#c4a281",
    "#cdd06a",
    "#f0b8dc",
    "#a8a498",
  ],
};

const NARROW = 480;
const LETTER_WIDTH = 6.5;

const encodingOf = (spec: Spec): Spec => (isSpec(spec.encoding) ? spec.encoding : {});

/** Vega-Lite would stand the labels under the bars on end, even where there is room for them. */
function labelsFit(spec: Spec, rows: Spec[], width: number): boolean {
  const { x } =
    [spec, spec.layer]
      .flat()
      .filter(isSpec)
      .map(encodingOf)
      .find((encoding) => encoding.x) ?? {};
  if (!isSpec(x) || x.timeUnit) return true;
  const labels = [...new Set(rows.map((row) => String(row[String(x.field)])))];
  return labels.every((label) => (label.length + 1) * LETTER_WIDTH * labels.length < width - 60);
}

export function configFor(spec: Spec, rows: Spec[], { width, dark }: Look): Config {
  const { ink, muted, line, series } = dark ? DARK : LIGHT;
  const words = {
    labelColor: muted,
    titleColor: ink,
    labelFontSize: 12,
    titleFontSize: 12,
    titleFontWeight: 500,
  } as const;
  return {
    font: FONT,
    view: { stroke: null, continuousHeight: 240, continuousWidth: Math.min(300, width - 80) },
    mark: { color: series[0] },
    text: { color: ink },
    rule: { color: muted },
    range: { category: series },
    title: { color: ink, subtitleColor: muted, anchor: "start", fontSize: 14, offset: 14, limit: width - 10 },
    axis: { ...words, domainColor: line, gridColor: line, tickColor: line, titlePadding: 8, labelLimit: width / 3 },
    axisXDiscrete: { labelAngle: labelsFit(spec, rows, width) ? 0 : -45, labelOverlap: rows.length > 24 },
    axisTemporal: { tickCount: Math.ceil(width / 110) },
    header: words,
    legend: { ...words, ...(width < NARROW && { orient: "bottom", columns: 2, labelLimit: width / 2 - 40 }) },
  };
}

/** Only a chart of one panel can be given a width. Others keep their own, and scroll. */
export function sizeFor(spec: Spec, { width }: Look): Spec {
  const { row, column, facet } = encodingOf(spec);
  if (!(spec.mark || spec.layer) || row || column || facet) return {};
  const height = spec.height === "container" ? undefined : spec.height;
  return { width, height, autosize: { type: "fit-x", contains: "padding" } };
}
