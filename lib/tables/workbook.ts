// The one reader of workbooks. It keeps a core busy, so it belongs in a worker.
import { type CellObject, read, SSF, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { checkArchive, damagedFile, lockedFile } from "../files/readers/check-archive.ts";
import { messageOf } from "../protocol/errors.ts";

export type Cell = {
  /** A date or a time is ISO text. A number has the 15 digits that a spreadsheet keeps. */
  value: string | number;
  /** As the sheet formats it, such as "12.5%". A date is ISO text here too, since its format depends on the reader. */
  shown: string;
  comment?: string;
};

export type Sheet = {
  name: string;
  hidden: boolean;
  /** From A1 on. Every row is there, but an empty cell is a hole. */
  cells: (Cell | undefined)[][];
  /** What could not be read. */
  notes: string[];
};

const two = (part: number): string => String(part).padStart(2, "0");

/** Counted from the stored number of days, so that no time zone comes into it. */
function dateText(days: number, format: string, date1904: boolean): string | undefined {
  const parts = SSF.parse_date_code(Math.round(days * 86_400) / 86_400, { date1904 });
  if (!parts) return undefined;
  const { D, y, m, d, H, M, S } = parts;
  const showsDay = /[dy]|mmm/i.test(format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
  if (!showsDay) return `${two(D * 24 + H)}:${two(M)}:${two(S)}`;
  return `${y}-${two(m)}-${two(d)}${H + M + S > 0 ? ` ${two(H)}:${two(M)}:${two(S)}` : ""}`;
}

function contentOf({ t, v, w, z }: CellObject, date1904: boolean): Cell {
  if (typeof v !== "number" || t === "e") {
    const text = t === "s" ? String(v ?? "") : (w ?? String(v ?? ""));
    return { value: t === "b" ? String(v).toUpperCase() : text, shown: text };
  }
  const format = String(z ?? "General");
  const date = format !== "General" && SSF.is_date(format) ? dateText(v, format, date1904) : undefined;
  if (date) return { value: date, shown: date };
  const value = Number.isInteger(v) ? v : Number(v.toPrecision(15));
  const shown = format === "General" ? String(value) : (w?.trim() ?? String(value));
  // A postcode or an id that gets its zeros from its format.
  return { value: /^0\d[\d -]*$/.test(shown) ? shown : value, shown };
}

function sheetOf(source: WorkSheet | undefined, date1904: boolean): Pick<Sheet, "cells" | "notes"> {
  let uncalculated = 0;
  const cells = Array.from((source?.["!data"] ?? []) as (CellObject[] | undefined)[], (row) => {
    const filled: (Cell | undefined)[] = [];
    row?.forEach((cell, column) => {
      if (cell.f && (cell.t === "z" || cell.v === undefined)) uncalculated++;
      const content = cell.t === "z" ? { value: "", shown: "" } : contentOf(cell, date1904);
      const comment = cell.c?.map(({ t }) => t).join("\n");
      if (comment) filled[column] = { ...content, comment };
      else if (content.value !== "") filled[column] = content;
    });
    return filled;
  });
  // A cell that is merged downwards belongs to each of its rows. An amount must not be counted twice, though.
  for (const { s: first, e: last } of source?.["!merges"] ?? []) {
    const cell = cells[first.r]?.[first.c];
    if (typeof cell?.value !== "string" || first.c !== last.c) continue;
    for (const row of cells.slice(first.r + 1, last.r + 1)) row[first.c] ??= { value: cell.value, shown: cell.shown };
  }
  const note = `Formulas without a stored result are read as empty (${uncalculated}). Open the workbook and save it again.`;
  return { cells, notes: uncalculated > 0 ? [note] : [] };
}

async function open(name: string, bytes: Uint8Array): Promise<WorkBook> {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // Excel's older format, which also wraps an encrypted workbook. SheetJS would take any other bytes for a CSV.
  const isCompound = data.toString("hex", 0, 4) === "d0cf11e0";
  if (!isCompound && (await checkArchive(name, data)).includes("encrypted-package")) throw lockedFile(name);
  try {
    return read(data, { dense: true, cellNF: true, cellHTML: false, sheetStubs: true });
  } catch (error) {
    throw /password|encrypt/i.test(messageOf(error)) ? lockedFile(name) : damagedFile(name);
  }
}

/** Excel's formats and OpenDocument's. Throws a `Refusal` that names the cause. */
export async function readWorkbook(name: string, bytes: Uint8Array): Promise<Sheet[]> {
  const { SheetNames, Sheets, Workbook } = await open(name, bytes);
  // SheetJS leaves out a sheet that it cannot read.
  if (SheetNames.length === 0 || SheetNames.some((sheet) => !Sheets[sheet])) throw damagedFile(name);
  return SheetNames.map((sheet, index) => ({
    name: sheet,
    hidden: Boolean(Workbook?.Sheets?.[index]?.Hidden),
    ...sheetOf(Sheets[sheet], Boolean(Workbook?.WBProps?.date1904)),
  }));
}
