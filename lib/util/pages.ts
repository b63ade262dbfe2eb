// The text of a PDF, a presentation or a workbook has a line before each of its pages, slides or sheets.

export type PageKind = "Page" | "Slide" | "Sheet";

/** `start` is where its line begins in the whole text, and `text` is what follows that line. */
export type Page = { kind: PageKind; number: number; remark?: string; start: number; text: string };

/** Such as "[Slide 3]" and "[Sheet 2: Costs]". Stored texts have these lines, so their form cannot change. */
export const pageLine = (kind: PageKind, number: number, remark?: string): string =>
  `[${kind} ${number}${remark ? `: ${remark}` : ""}]`;

/** None for a text without such lines. One that is out of turn is taken for the document's own words. */
export function pagesOf(text: string): Page[] {
  const lines: RegExpExecArray[] = [];
  for (const line of text.matchAll(/^\[(Page|Slide|Sheet) (\d+)(?:: (.*))?\]$/gm)) {
    if (Number(line[2]) === lines.length + 1 && line[1] === (lines[0] ?? line)[1]) lines.push(line);
  }
  if (lines[0]?.index !== 0) return [];
  return lines.map(({ 0: line, 1: kind, 3: remark, index: start }, at) => ({
    kind: kind as PageKind,
    number: at + 1,
    remark,
    start,
    text: text.slice(start + line.length, lines[at + 1]?.index).trim(),
  }));
}

/** A page that was scanned often has a few words all the same: its number, or the scanner's stamp. */
export const mayBeScanned = (pageText: string): boolean => pageText.length < 120;
