import type { ReactNode } from "react";
import { DataTable } from "@/components/tables/data-table.tsx";
import type { QueryResult } from "@/lib/protocol/tables.ts";
import type { CallBodyProps } from "./call-view.ts";

export default function QueryResultTable({ part }: CallBodyProps): ReactNode {
  // A program's own tool, or an imported chat, may use this name for another output.
  const table = part.output as QueryResult | null;
  if (!table || ![table.columns, table.rows, table.notes].every(Array.isArray)) return null;
  return (
    <div className="p-3">
      <DataTable table={table} label="The query's result" className="max-h-72" />
    </div>
  );
}
