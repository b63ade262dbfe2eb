// Which files are tables, and how a table's rows travel to a model and to the page.

const FORMATS = {
  delimited: /\.(csv|tsv)$/i,
  json: /\.(json|jsonl|ndjson)$/i,
  parquet: /\.parquet$/i,
  workbook: /\.(xlsx|xlsm|xlsb|xls|ods)$/i,
};

export type TableFormat = keyof typeof FORMATS;

export const tableFormatOf = (name: string): TableFormat | undefined =>
  (Object.keys(FORMATS) as TableFormat[]).find((format) => FORMATS[format].test(name));

export const isTableName = (name: string): boolean => tableFormatOf(name) !== undefined;

/** A date is ISO text. So is a number that JSON would round. */
export type TableValue = string | number | boolean | null;

export type TableRows = {
  /** `type` is DuckDB's, such as `DECIMAL(18,2)`. */
  columns: { name: string; type: string }[];
  /** The first of `rowCount`. */
  rows: TableValue[][];
  rowCount: number;
  /** What was left out, and how doubtful values were read, in sentences for the person and the model. */
  notes: string[];
  /** Of a workbook: the sheet that this is, and all of its sheets. */
  sheet?: string;
  sheets?: string[];
};

/** The output of `run_sql`. */
export type QueryResult = TableRows & { saved?: string; rowsLeftOut?: number };

export const isNumericType = (type: string): boolean =>
  /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d,]+\))$/.test(type);
