import { type FileRef, fileUrl } from "../../protocol/files.ts";
import { isTableName, type TableRows } from "../../protocol/tables.ts";
import { api, hasStatus, request } from "../api.ts";
import { type ChartData, count, LIMITS } from "./job.ts";

/** What is wrong with a file that a chart names. */
export class DataProblem extends Error {}

/** `notes` say what of the file was left out or is in doubt. */
export async function readChartData(file: FileRef, sheet?: string): Promise<{ data: ChartData; notes: string[] }> {
  const tooLarge = (what: string): Error =>
    new DataProblem(`“${file.name}” has ${what}. Save its totals as a file, and chart that.`);
  // JSON need not be a table: a chart may take one property of it, or draw it as a map.
  if (/\.(geo|topo)?json$/i.test(file.name)) {
    if (file.size > LIMITS.jsonBytes) throw tooLarge(`more than the ${LIMITS.jsonBytes / 1e6} MB that a chart reads`);
    return { data: await (await request(fileUrl(file.id))).text(), notes: [] };
  }
  if (!isTableName(file.name))
    throw new DataProblem(`“${file.name}” is not a table, such as a CSV file or a workbook.`);
  const query = new URLSearchParams({ rows: String(LIMITS.rows), ...(sheet && { sheet }) });
  const { columns, rows, rowCount, notes } = await api<TableRows>(`${fileUrl(file.id)}/table?${query}`).catch(
    (error: unknown) => {
      throw hasStatus(error, 400) ? new DataProblem(error.message) : error;
    },
  );
  // A chart of the first rows alone would look right, and be wrong.
  if (rows.length < rowCount) throw tooLarge(`${count(rowCount)} rows, of which a chart reads ${count(rows.length)}`);
  const data = rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at] ?? null])));
  return { data, notes: notes.map((note) => `${file.name}: ${note}`) };
}
