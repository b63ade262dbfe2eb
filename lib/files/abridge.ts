// Decides which of a message's attachments go to the model whole, and what stands in for the others.
import type { Orm } from "../db/database.ts";
import { isRefusal } from "../protocol/errors.ts";
import type { Abridged, Allowance, FileRef } from "../protocol/files.ts";
import { tableFormatOf } from "../protocol/tables.ts";
import { describeTables, outlineText, type TableOutline } from "../tables/describe.ts";
import { estimateTokens, IMAGE_TOKENS, startWithin } from "../util/tokens.ts";
import type { Claim } from "../workers/turns.ts";
import { type FileRow, findFile, noSuchFile, piecesOf, textOf } from "./file-rows.ts";
import { outlineOf } from "./outline.ts";

/** A model adds up a longer table wrongly, and SQL does not. */
const MOST_ROWS = 200;
/** Of scanned pages. It leaves a request room for other images. */
const MOST_PICTURES = 20;
/** Of an outline, however many files share the room. */
const FEWEST_TOKENS = 300;
/** No token stands for more. */
const CHARACTERS_A_TOKEN = 4;

type Attachment = { file: FileRow; start: string; tables: TableOutline[] };

/** None for what SQL cannot read, which is then a text like any other. */
async function tablesIn(orm: Orm, file: FileRow, claim: Claim): Promise<TableOutline[]> {
  const { id, name } = file;
  const tables = await describeTables({ id, name, content: () => piecesOf(orm, file) }, claim).catch(
    (error: unknown) => {
      if (claim.signal.aborted || !isRefusal(error)) throw error;
      return [];
    },
  );
  // JSON that is one object is one row to SQL, which says little of it.
  return tableFormatOf(name) === "json" && tables[0]?.rowCount === 1 ? [] : tables;
}

/** Starting SQL takes a while, so a file that is plainly short is not shown to it. */
const mayHaveManyRows = (text: string): boolean => text.split(/[\r\n{[]/, MOST_ROWS + 1).length > MOST_ROWS;

async function textOutline(orm: Orm, file: FileRow, tokens: number): Promise<string> {
  const isMarkdown = file.kind === "document" || /\.(md|mdx|markdown)$/i.test(file.name);
  const outline = outlineOf(await textOf(orm, file), isMarkdown, tokens);
  return `Before you answer from it, read what you need with read_file, by offset or by page.\n${outline}`;
}

/** By id. A file that goes whole has no entry. */
export async function abridgeFiles(
  orm: Orm,
  refs: FileRef[],
  allowance: Allowance,
  claim: Claim,
): Promise<Map<string, Abridged>> {
  const abridged = new Map<string, Abridged>();
  const left = { tokens: allowance.tokens, pictures: MOST_PICTURES };
  const byReference: Attachment[] = [];
  for (const { id, kind, name } of refs) {
    const isQueried = tableFormatOf(name) !== undefined && allowance.hasTool("run_sql");
    if (kind === "image" || (kind === "binary" && !isQueried)) continue;
    const file = await findFile(orm, claim.userId, id);
    if (!file) throw noSuchFile();
    const start = kind === "binary" ? "" : await textOf(orm, file, allowance.tokens * CHARACTERS_A_TOKEN + 1);
    const tokens = estimateTokens(start);
    const fits = tokens <= left.tokens;
    const asksSql = isQueried && (kind === "binary" || !fits || mayHaveManyRows(start));
    const tables = asksSql ? await tablesIn(orm, file, claim) : [];
    if (!fits || tables.some(({ rowCount }) => kind === "binary" || rowCount > MOST_ROWS)) {
      byReference.push({ file, start, tables });
      continue;
    }
    left.tokens -= tokens;
    const scanned = file.pictures?.count ?? 0;
    const pictures = Math.min(scanned, left.pictures, Math.floor(left.tokens / IMAGE_TOKENS));
    left.tokens -= pictures * IMAGE_TOKENS;
    left.pictures -= pictures;
    if (pictures < scanned) abridged.set(id, { as: "fewer-pictures", pictures });
  }

  const share = left.tokens / byReference.length;
  for (const { file, start, tables } of byReference) {
    const tokens = Math.max(share, FEWEST_TOKENS);
    const outline =
      tables.length > 0
        ? `Query it with run_sql.\n${startWithin(outlineText(tables), tokens)}`
        : allowance.hasTool("read_file")
          ? await textOutline(orm, file, tokens)
          : undefined;
    const fitting = startWithin(start, share).length;
    const as = !outline ? "start" : tables.length > 0 ? "table" : "outline";
    abridged.set(file.id, { as, outline, characters: fitting < start.length ? fitting : undefined, pictures: 0 });
  }
  return abridged;
}
