import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import type { TableText } from "@/lib/client/table-text.ts";
import { isNumericType, type TableRows, type TableValue } from "@/lib/protocol/tables.ts";
import { TableFrame } from "./table-frame.tsx";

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
  const extent =
    rowCount === 0
      ? "No rows."
      : `The first ${rows.length.toLocaleString("en")} of ${rowCount.toLocaleString("en")} rows.`;
  const remarks = rowCount === 0 || rows.length < rowCount ? [extent, ...notes] : notes;
  if (columns.length === 0) return <p className="wrap-anywhere text-muted text-xs">{remarks.join(" ")}</p>;
  const numeric = columns.map(({ type }) => isNumericType(type));
  const texts = rows.map((row) => columns.map(({ type }, at) => textOf(row[at] ?? null, type)));
  const text = (): TableText => ({ header: columns.map(({ name }) => name), rows: texts, numeric });
  return (
    <TableFrame text={text} remarks={remarks} className={className}>
      <table aria-label={label} className="text-[0.8125rem]/5">
        <thead>
          <tr>
            {columns.map(({ name, type }, at) => (
              <th
                key={at}
                scope="col"
                title={type}
                className={cx("whitespace-nowrap", numeric[at] ? "text-right" : "text-left")}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {texts.map((row, number) => (
            <tr key={number}>
              {row.map((cell, at) => (
                <td key={at} className={numeric[at] ? "text-right" : undefined}>
                  <span dir="auto" className="wrap-anywhere inline-block w-max max-w-80 whitespace-pre-wrap">
                    {cell}
                  </span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </TableFrame>
  );
}
