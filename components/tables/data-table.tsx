import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { isNumericType, type TableRows, type TableValue } from "@/lib/protocol/tables.ts";

/** An exact decimal shows all of its places. Digits are not grouped, since a number may be a year or an id. */
function textOf(value: TableValue, type: string): string {
  const places = /^DECIMAL\(\d+,(\d)\)$/.exec(type)?.[1];
  if (typeof value !== "number" || !places) return String(value ?? "");
  const [whole, fraction = ""] = String(value).split(".");
  return places === "0" || String(value).includes("e")
    ? String(value)
    : `${whole}.${fraction.padEnd(Number(places), "0")}`;
}

/** The rows that there are, how many there are in all, and the notes on how they were read. */
export function DataTable({
  table,
  label,
  className,
}: {
  table: TableRows;
  label: string;
  className?: string;
}): ReactNode {
  const { columns, rows, rowCount, notes } = table;
  const cell = (type: string): string =>
    cx("px-3 py-1.5", isNumericType(type) ? "text-right tabular-nums" : "text-left");
  const extent =
    rowCount === 0
      ? "No rows."
      : `The first ${rows.length.toLocaleString("en")} of ${rowCount.toLocaleString("en")} rows.`;
  const remarks = rowCount === 0 || rows.length < rowCount ? [extent, ...notes] : notes;
  return (
    <div className="min-w-0 space-y-2">
      {columns.length > 0 && (
        <div
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
          tabIndex={0}
          className={cx("w-fit max-w-full overflow-auto rounded-lg border", className)}
        >
          <table aria-label={label} className="text-[0.8125rem]/5">
            <thead className="sticky top-0 bg-panel">
              <tr>
                {columns.map(({ name, type }, at) => (
                  <th key={at} scope="col" title={type} className={cx(cell(type), "whitespace-nowrap font-medium")}>
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, number) => (
                <tr key={number} className="border-t align-top">
                  {columns.map(({ type }, at) => (
                    <td key={at} className={cell(type)}>
                      <span dir="auto" className="wrap-anywhere inline-block w-max max-w-80 whitespace-pre-wrap">
                        {textOf(row[at] ?? null, type)}
                      </span>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {remarks.map((remark, at) => (
        <p key={at} className="wrap-anywhere text-muted text-xs">
          {remark}
        </p>
      ))}
    </div>
  );
}
