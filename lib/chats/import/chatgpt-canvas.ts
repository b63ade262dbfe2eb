// A canvas is exported as the calls that made it: its first text, and then each edit.
import { runInNewContext } from "node:vm";
import { z } from "zod";
import { fenced } from "../markdown-text.ts";
import { listOf, maybe, maybeJson, maybeText } from "./lenient.ts";

const Canvas = z.object({ content: z.string(), type: maybeText });
export type Canvas = z.infer<typeof Canvas>;

/** `pattern` is a regular expression of Python's, in which a dot also matches a line's end. */
const Edit = z.object({ pattern: z.string(), replacement: z.string(), multiple: maybe(z.boolean()) });
type Edit = z.infer<typeof Edit>;
const Update = z.object({ updates: listOf(Edit) });

const EVERYTHING = /^(\(\?\w+\))?\^?(\.|\[\\s\\S\])[*+]\$?$/;
/** The pattern comes from a file, and some patterns would search for years. */
const LONGEST_SEARCH_MS = 200;

function edited(text: string | undefined, { pattern, replacement, multiple }: Edit): string | undefined {
  if (EVERYTHING.test(pattern)) return replacement;
  if (text === undefined) return undefined;
  try {
    const expression = new RegExp(pattern.replace(/^\(\?[ms]+\)/, ""), multiple ? "gms" : "ms");
    const template = replacement
      .replaceAll("$", "$$$$")
      .replace(/\\(?:g<([1-9])>|([1-9])|(\\))/g, (_, named, bare, slash) => slash ?? `$0${named ?? bare}`);
    const search = "text.search(expression) < 0 ? undefined : text.replace(expression, template)";
    return runInNewContext(search, { text, expression, template }, { timeout: LONGEST_SEARCH_MS });
  } catch {
    return undefined;
  }
}

/** The canvas after a call to create or update it. `undefined`: the call cannot be read, or an edit does not fit. */
export function canvasAfter(call: string, before: Canvas | undefined): Canvas | undefined {
  const created = maybeJson(Canvas, call);
  if (created) return created;
  const edits = maybeJson(Update, call)?.updates ?? [];
  const content = edits.length > 0 ? edits.reduce(edited, before?.content) : undefined;
  return content === undefined ? undefined : { type: before?.type, content };
}

export const canvasAsMarkdown = ({ content, type }: Canvas): string =>
  type?.startsWith("code/") ? fenced(content, type.slice("code/".length)) : content;
