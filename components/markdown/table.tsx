// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a node's place is its identity.
import { memo, type ReactNode } from "react";
import { TableFrame } from "@/components/tables/table-frame.tsx";
import { cx } from "@/components/ui/cx.ts";
import { directionOf } from "@/lib/client/markdown/direction.ts";
import { cellText, numericColumns } from "@/lib/client/markdown/table-cells.ts";
import type { Node } from "@/lib/client/markdown/tree.ts";
import type { TableText } from "@/lib/client/table-text.ts";
import { inline } from "./inline.tsx";

/** On a phone, a sentence would be squeezed to one word a line. */
const WORDY_CELL = 40;
/** A longer table scrolls under its header. */
const LONG_TABLE = 25;

/** `numeric` has a "1" for each column of numbers. As a string, it lets a finished row be skipped. */
const Row = memo(function Row({ cells, numeric }: { cells: Node[]; numeric: string }): ReactNode {
  return (
    <tr>
      {cells.map((cell, at) => {
        const Cell = cell.type === "th" ? "th" : "td";
        const isNumber = numeric[at] === "1";
        return (
          <Cell
            key={at}
            className={cx(
              cellText(cell).length > WORDY_CELL && "min-w-48",
              isNumber && Cell === "td" && "whitespace-nowrap",
            )}
            style={{ textAlign: cell.align ?? (isNumber ? "right" : "start") }}
          >
            <bdi dir={directionOf(cell)}>{inline(cell.children)}</bdi>
          </Cell>
        );
      })}
    </tr>
  );
});

export function Table({ table }: { table: Node }): ReactNode {
  const numeric = numericColumns(table);
  const flags = numeric.map(Number).join("");
  const [head, ...body] = table.children.map((row, at) => <Row key={at} cells={row.children} numeric={flags} />);
  function text(): TableText {
    const [header = [], ...rows] = table.children.map((row) => row.children.map(cellText));
    return { header, rows, numeric };
  }
  return (
    <TableFrame dir={directionOf(table)} text={text} className={cx(body.length > LONG_TABLE && "max-h-[70vh]")}>
      <table className="text-[0.92em]/normal">
        <thead>{head}</thead>
        <tbody>{body}</tbody>
      </table>
    </TableFrame>
  );
}
