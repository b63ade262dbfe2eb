// Two texts as the rows of a unified diff. Prose has long lines, so the words that changed within them are marked too.
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";

export type Span = { text: string; changed: boolean };
export type DiffRow = { kind: "same" | "added" | "removed"; spans: Span[] };
export type TextDiff = { rows: DiffRow[]; added: number; removed: number };

/** The page stands still meanwhile. */
const PATIENCE_MS = 1000;
/** Passages that share less than this were written anew, and marks in them would be noise. */
const LEAST_SHARED = 0.4;

const withLastBreak = (text: string): string => text.replaceAll("\r\n", "\n").replace(/([^\n])$/, "$1\n");
const lengthOf = (parts: ChangeObject<string>[]): number => parts.reduce((sum, { value }) => sum + value.length, 0);

function rowsOf(kind: DiffRow["kind"], spans: Span[]): DiffRow[] {
  const rows: DiffRow[] = [{ kind, spans: [] }];
  for (const { text, changed } of spans) {
    for (const [at, line] of text.split("\n").entries()) {
      if (at > 0) rows.push({ kind, spans: [] });
      if (line) rows.at(-1)?.spans.push({ text: line, changed });
    }
  }
  return rows.slice(0, -1);
}

const plainRows = (kind: DiffRow["kind"], text: string): DiffRow[] => rowsOf(kind, [{ text, changed: false }]);

function replacedRows(before: string, after: string, timeout: number): DiffRow[] {
  const words = before && after && timeout > 0 ? diffWordsWithSpace(before, after, { timeout }) : undefined;
  const shared = lengthOf(words?.filter(({ added, removed }) => !added && !removed) ?? []);
  if (!words || shared < LEAST_SHARED * Math.min(before.length, after.length)) {
    return [...plainRows("removed", before), ...plainRows("added", after)];
  }
  const side = (own: "added" | "removed", other: "added" | "removed"): DiffRow[] =>
    rowsOf(
      own,
      words.filter((word) => !word[other]).map((word) => ({ text: word.value, changed: word[own] })),
    );
  return [...side("removed", "added"), ...side("added", "removed")];
}

/** Undefined if they differ too much to compare quickly. How lines end makes no difference. */
export function diffTexts(before: string, after: string): TextDiff | undefined {
  const deadline = Date.now() + PATIENCE_MS;
  // The library takes as long over a text that is all new as over one that is all different.
  const parts =
    before && after
      ? diffLines(withLastBreak(before), withLastBreak(after), { timeout: PATIENCE_MS })
      : [{ value: withLastBreak(before + after), added: !before, removed: !after }];
  if (!parts) return undefined;
  const rows = parts.flatMap(({ value, added, removed }, at) => {
    const [previous, next] = [parts[at - 1], parts[at + 1]];
    if (added) return previous?.removed ? [] : plainRows("added", value);
    return removed
      ? replacedRows(value, next?.added ? next.value : "", deadline - Date.now())
      : plainRows("same", value);
  });
  const count = (kind: DiffRow["kind"]): number => rows.filter((row) => row.kind === kind).length;
  return { rows, added: count("added"), removed: count("removed") };
}

/** Rows in order, from row number `start`. Those that are `far` from any change can be left folded. */
export type Stretch = { start: number; far: boolean; rows: DiffRow[] };

const CONTEXT_ROWS = 2;

export function stretchesOf(rows: DiffRow[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [at, row] of rows.entries()) {
    const far = rows.slice(Math.max(0, at - CONTEXT_ROWS), at + CONTEXT_ROWS + 1).every(({ kind }) => kind === "same");
    const last = stretches.at(-1);
    if (last?.far === far) last.rows.push(row);
    else stretches.push({ start: at, far, rows: [row] });
  }
  return stretches;
}
