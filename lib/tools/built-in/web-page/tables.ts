import { all, element, rename } from "./dom.ts";

const WIDEST_SPAN = 100;
/** A longer cell is a remark across the table, which is of no use in each of its columns. */
const LONGEST_REPEATED = 200;

/** Repeats a cell in each place that it spans, so that every value stays under its heading. */
function fillSpans(rows: Element[]): void {
  const grid = rows.map((): Element[] => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of [...row.children].filter((child) => child.matches("td, th"))) {
      while (grid[top]?.[left]) left++;
      const width = Math.min(Math.max(Number(cell.getAttribute("colspan")) || 1, 1), WIDEST_SPAN);
      // A span of 0 reaches the last row.
      const height = Number(cell.getAttribute("rowspan") || 1) || rows.length;
      const repeated = cell.textContent.length > LONGEST_REPEATED ? element(cell, "td", ["(same)"]) : cell;
      for (const [down, places] of grid.slice(top, top + Math.max(height, 1)).entries()) {
        if (rows[top + down]?.parentNode !== row.parentNode) break;
        for (let across = 0; across < width; across++) {
          places[left + across] = down + across === 0 ? cell : (repeated.cloneNode(true) as Element);
        }
      }
    }
  }
  for (const [at, row] of rows.entries()) {
    row.replaceChildren(...Array.from(grid[at] ?? [], (cell) => cell ?? element(row, "td", [])));
  }
}

export function straightenTables(document: Document): void {
  for (const table of all(document, "table")) {
    // A row is one line of text, which neither code nor another table fits into.
    if (table.getAttribute("role") === "presentation" || table.querySelector("pre, table")) {
      const parts = all(table, "caption, thead, tbody, tfoot, tr, th, td");
      for (const part of [...parts.filter((inner) => inner.closest("table") === table), table]) rename(part, "div");
    } else if (table.querySelector("[colspan], [rowspan]")) {
      fillSpans(all(table, "tr"));
    }
  }
}
