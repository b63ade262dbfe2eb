import { z } from "zod";
import type { ChatFiles, FileRef } from "../../protocol/files.ts";
import { cleanName } from "../../util/file-names.ts";
import { mayBeScanned, type Page, pagesOf } from "../../util/pages.ts";
import { defineTool, inputRules } from "../define-tool.ts";
import type { RunnableTool, ToolContext, ToolResult } from "../tool.ts";
import { showPages } from "./page-pictures.ts";
import { offset, partOf } from "./parts.ts";

const MOST_NAMES = 100;

const name = z.string().min(1).describe("The file's name, such as notes.md.");

async function fileNamed(files: ChatFiles, fileName: string): Promise<FileRef> {
  const all = await files.list();
  const file = all.find(({ name }) => cleanName(name) === cleanName(fileName));
  if (file) return file;
  const names = all.slice(0, MOST_NAMES).map(({ name }) => name);
  if (all.length > MOST_NAMES) names.push(`and ${all.length - MOST_NAMES} more`);
  throw new Error(`This chat has no file named "${fileName}". It has: ${names.join(", ") || "none"}.`);
}

async function textOf(files: ChatFiles, { name, kind }: FileRef): Promise<string> {
  const content = kind === "binary" ? undefined : await files.read(name);
  if (content?.kind === "text") return content.text;
  throw new Error(`${name} is not text, a document or an image that can be read. Only code can read its bytes.`);
}

const listFiles = defineTool({
  name: "list_files",
  description: "List this chat's files: the user's attachments, its project's files, and those that you wrote.",
  input: z.object({}),
  readOnly: true,
  async execute(_, { files }) {
    const lines = (await files.list()).map((file) => `${file.name} (${file.mediaType}, ${file.size} bytes)`);
    return lines.join("\n") || "This chat has no files.";
  },
});

const ReadInput = z.object({
  name,
  offset,
  page: z.number().int().min(1).optional().describe("The page, slide or sheet to start at, in place of an offset."),
  picture: z.boolean().optional().describe("Show that page of a PDF as a picture, to see its charts or layout."),
});

async function read(
  { name, offset, page = 1, picture }: z.infer<typeof ReadInput>,
  context: ToolContext,
): Promise<ToolResult> {
  const file = await fileNamed(context.files, name);
  // An image reaches the model as one of the result's files.
  if (file.kind === "image") return { output: `${file.name} is an image.`, files: [file] };
  const text = await textOf(context.files, file);
  const pages = pagesOf(text);
  const [first] = pages;
  if (page > Math.max(1, pages.length)) {
    const has = first ? `only ${pages.length} ${first.kind.toLowerCase()}s` : "no numbered pages. Give an offset";
    throw new Error(`${file.name} has ${has}.`);
  }
  // Some models fill in every argument, so an offset counts beside page 1.
  const isByOffset = offset && page === 1;
  const rest: Page[] = first ? pages.slice(page - 1) : [{ kind: "Page", number: 1, start: 0, text }];
  const { start, text: own } = rest[0] as Page;
  const isScanned = !isByOffset && (file.pictures ? mayBeScanned(own) : page > 1 && own === "");
  if (file.kind === "pdf" && (picture || isScanned)) return showPages(file, rest, context);
  const warning = file.warning ? `[${file.warning}]\n` : "";
  return {
    output: warning + (partOf(text, isByOffset ? offset : start, context.contextTokens) || "The file is empty."),
  };
}

const { parse, ...readRules } = inputRules(ReadInput);

/** Not made with `defineTool`, whose result cannot name a file that the call did not write. */
const readFile: RunnableTool = {
  name: "read_file",
  description:
    "Read one of this chat's files. A document comes as Markdown, a scanned page as a picture, and a long text in parts.",
  ...readRules,
  readOnly: true,
  needsApproval: false,
  execute: (input, context) => read(parse(input), context),
};

const writeFile = defineTool({
  name: "write_file",
  description:
    "Create or replace a text file in this chat, such as a Markdown document, a CSV table or a self-contained HTML " +
    "page, which runs without a network. Give the name first. Begin a very long file here, and add to it with edit_file.",
  contained: true,
  input: z.object({ name, content: z.string() }),
  async execute({ name, content }, { files }) {
    const file = await files.write(name, content);
    return `Wrote ${file.name} (${file.size} bytes).`;
  },
});

const editFile = defineTool({
  name: "edit_file",
  description: "Replace an exact passage in one of this chat's text files. Prefer it to writing a file again.",
  contained: true,
  input: z.object({
    name,
    old_text: z.string().min(1).describe("It must occur exactly once, unless replace_all is set."),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
  }),
  async execute({ name, old_text, new_text, replace_all }, { files }) {
    const file = await fileNamed(files, name);
    if (file.kind !== "text") throw new Error(`${name} is not a text file, so it cannot be edited.`);
    const content = await textOf(files, file);
    // Models write "\n" whatever the file has.
    const onlyCrLf = content.includes("\r\n") && !/(?<!\r)\n/.test(content);
    const likeFile = (text: string): string => (onlyCrLf ? text.replace(/\r?\n/g, "\r\n") : text);
    const pieces = content.split(likeFile(old_text));
    const count = pieces.length - 1;
    if (count === 0)
      throw new Error(`old_text does not occur in ${name}. Read the file, and copy the passage exactly.`);
    if (count > 1 && !replace_all) {
      throw new Error(`old_text occurs ${count} times in ${name}. Give a longer passage, or set replace_all.`);
    }
    await files.write(name, pieces.join(likeFile(new_text)));
    return `Replaced ${count === 1 ? "1 passage" : `${count} passages`} in ${name}.`;
  },
});

export const fileTools = [listFiles, readFile, ...[writeFile, editFile].map((tool) => ({ ...tool, showsDraft: true }))];
