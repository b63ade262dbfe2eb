import * as vega from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import { checkBounds } from "./chart-bounds.ts";
import { checkFields, fillInData, keepDatesLocal } from "./chart-fields.ts";
import { configFor, sizeFor } from "./chart-look.ts";
import { isSpec, partsOf, readSpec, type Spec } from "./chart-spec.ts";
import type { DrawingJob, Picture } from "./job.ts";

type Text = { fontSize?: number };
const { textMetrics, font } = vega as unknown as {
  textMetrics: { width(item: Text, text: unknown): number };
  font(item: Text): string;
};

// A worker has no document, where Vega would guess each letter's width, and too generously.
const ruler = typeof OffscreenCanvas === "undefined" ? null : new OffscreenCanvas(1, 1).getContext("2d");
if (ruler) {
  textMetrics.width = (item, text) => {
    ruler.font = font(item);
    return ruler.measureText(String(text ?? "")).width;
  };
}

const refuse = (): Promise<never> => Promise.reject(new Error("A chart loads nothing."));
const NO_LOADER = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

const MARKS =
  "arc, area, bar, boxplot, circle, errorband, errorbar, geoshape, line, point, rect, rule, square, text, tick, trail";
const KINDS = ["mark", "layer", "facet", "repeat", "concat", "hconcat", "vconcat"];

type SceneNode = { role?: string; marktype?: string; items?: SceneNode[] };

const showsData = ({ role, marktype, items = [] }: SceneNode): boolean =>
  role === "mark" && marktype !== "group" ? items.length > 0 : items.some(showsData);

const markOf = ({ mark }: Spec): unknown => (isSpec(mark) ? mark.type : mark);

function checkMarks(spec: Spec): void {
  for (const mark of partsOf(spec).map(markOf)) {
    if (mark === "image") throw new Error("A chart cannot show images.");
    if (typeof mark === "string" && !MARKS.split(", ").includes(mark))
      throw new Error(`“${mark}” is no mark. There are ${MARKS}.`);
  }
}

function wordsFor(spec: Spec): Pick<Picture, "title" | "description"> {
  const title = [isSpec(spec.title) ? spec.title.text : spec.title].flat().join(" ") || undefined;
  const parts = partsOf(spec);
  const fields = new Set(parts.flatMap(({ field }) => (typeof field === "string" ? field : [])));
  const made = `${parts.map(markOf).find(Boolean)} chart of ${[...fields].join(", ")}`;
  return { title, description: typeof spec.description === "string" ? spec.description : (title ?? made) };
}

export async function drawChart(job: DrawingJob): Promise<Picture> {
  const spec = readSpec(job.source);
  if (!KINDS.some((kind) => kind in spec)) throw new Error(`It needs one of these: ${KINDS.join(", ")}.`);
  checkMarks(spec);
  checkBounds(spec);
  const words = wordsFor(spec);
  const rows = fillInData(spec, job.data);
  keepDatesLocal(spec, rows);
  checkFields(spec, rows);

  // Vega logs an error in the data's flow, and carries on.
  const errors: unknown[] = [];
  const logger = vega.logger(vega.Error, undefined, (_method, _level, [error]) => errors.push(error));
  const fitted = { ...spec, ...sizeFor(spec, job), background: "transparent" } as TopLevelSpec;
  const compiled = compile(fitted, { config: configFor(spec, rows, job), logger }).spec;
  // Expressions are interpreted, since the page's policy forbids `eval`.
  const options = { renderer: "none", expr: expressionInterpreter, loader: NO_LOADER, logger } as const;
  const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), options);
  try {
    const svg = await view.toSVG();
    if (errors.length > 0) throw errors[0];
    if (!showsData((view.scenegraph() as unknown as { root: SceneNode }).root)) {
      throw new Error("There is nothing to show: no row is left, or a field does not hold the type that it is given.");
    }
    const [, width, height] = /viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? [];
    return { svg, width: Number(width), height: Number(height), ...words };
  } finally {
    view.finalize();
  }
}
