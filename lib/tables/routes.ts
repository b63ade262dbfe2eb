import { z } from "zod";
import type { Database, Orm } from "../db/database.ts";
import { findFile, noSuchFile, piecesOf } from "../files/file-rows.ts";
import { type Route, route } from "../http/route.ts";
import { IdPath } from "../protocol/paths.ts";
import type { TableRows } from "../protocol/tables.ts";
import { runJob } from "./engines.ts";

const ROOM = { characters: 8_000_000, cellCharacters: 2000 };

const TableQuery = z.object({
  sheet: z.string().optional().describe("Of a workbook. Its first, if this is absent."),
  rows: z.coerce.number().int().min(0).max(50_000).default(200),
});

const TableReply = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
  rowCount: z.number().describe("Of the whole table."),
  notes: z.array(z.string()).describe("What was left out, and how doubtful values were read."),
  sheet: z.string().optional(),
  sheets: z.array(z.string()).optional(),
}) satisfies z.ZodType<TableRows>;

export const TABLE_SPEC = {
  query: TableQuery,
  replies: { 200: { description: "Its columns and first rows.", schema: TableReply } },
};

export async function readTable(
  orm: Orm,
  ownerId: string,
  fileId: string,
  { sheet, rows }: z.infer<typeof TableQuery>,
  reader: { userId: string; signal: AbortSignal },
): Promise<Response> {
  const file = await findFile(orm, ownerId, fileId);
  if (!file) throw noSuchFile();
  const source = { id: file.id, name: file.name, content: () => piecesOf(orm, file) };
  const claim = { ...reader, priority: "upload" } as const;
  return Response.json(await runJob("preview", [source], { sheet, room: { ...ROOM, rows } }, claim));
}

export const tableRoutes = (database: Database): Route[] => [
  route(
    "GET /api/files/{id}/table",
    {
      ...TABLE_SPEC,
      summary: "Read the first rows of a CSV, TSV, JSON or Parquet file or a workbook, as SQL sees them",
      mounted: true,
      params: IdPath,
    },
    ({ request, user, params, query }) =>
      readTable(database.orm, user.id, params.id, query, { userId: user.id, signal: request.signal }),
  ),
];
