// A few characters can ask Vega for a billion values, and a worker that runs out of memory takes the tab with it.
import { expressionFunction } from "vega";
import { partsOf, type Spec } from "./chart-spec.ts";
import { count, LIMITS } from "./job.ts";

const COUNTS = ["tickCount", "steps", "minsteps", "maxsteps", "maxbins"];

function checkCount(what: string, values: number): void {
  if (values > LIMITS.rows) throw new Error(`Its ${what} asks for more than ${count(LIMITS.rows)} values.`);
}

const sequence = expressionFunction("sequence");
expressionFunction("sequence", (...range: number[]) => {
  const [start = 0, stop = 0, step = 1] = range.length === 1 ? [0, ...range] : range;
  checkCount("sequence", (stop - start) / step);
  return sequence(...range);
});

export function checkBounds(spec: Spec): void {
  for (const part of partsOf(spec)) {
    const { start = 0, stop, step = 1 } = part;
    checkCount("sequence", (Number(stop) - Number(start)) / Number(step));
    for (const name of COUNTS) checkCount(name, Number(part[name]));
  }
}
