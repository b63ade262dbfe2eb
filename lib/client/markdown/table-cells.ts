import type { Node } from "./tree.ts";

const NUMBER = /^[-+−(]?\p{Sc}? ?[-−]?\d[\d.,'’\s]*(%|\p{Sc}|[kKMB])?\)?$/u;
const NO_VALUE = /^([-–—]|n\/a)?$/i;

export function cellText({ type, text, children }: Node): string {
  return type === "hardbreak" ? "\n" : text + children.map(cellText).join("");
}

/** A row that is finished is judged once, however long its table grows. */
const kinds = new WeakMap<Node, ("number" | "none" | "text")[]>();

function kindsIn(row: Node): string[] {
  const known =
    kinds.get(row) ??
    row.children.map(cellText).map((text) => (NUMBER.test(text) ? "number" : NO_VALUE.test(text) ? "none" : "text"));
  kinds.set(row, known);
  return known;
}

/** For each column, whether it holds numbers and nothing else. */
export function numericColumns({ children: [header, ...body] }: Node): boolean[] {
  const rows = body.map(kindsIn);
  return (header?.children ?? []).map(
    (_, at) => rows.every((row) => row[at] !== "text") && rows.some((row) => row[at] === "number"),
  );
}
