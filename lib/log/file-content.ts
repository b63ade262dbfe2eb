// A file as the model reads it, in a message or in a call's result.
import type { LanguageModelV4FilePart, LanguageModelV4TextPart } from "@ai-sdk/provider";
import { type FileRef, type GivenFile, type ModelFile, picturesOf } from "../protocol/files.ts";

export type FileSources = {
  files: Map<string, ModelFile>;
  /** Those whose pictures the request has room for. */
  shown: Set<FileRef>;
  /** No tool that reads files is offered, so an outline would lead nowhere. */
  withoutTools?: boolean;
};

type Part = LanguageModelV4TextPart | LanguageModelV4FilePart;

const text = (value: string): LanguageModelV4TextPart => ({ type: "text", text: value.toWellFormed() });
const picture = (data: string, mediaType: string): Part => ({ type: "file", data: { type: "data", data }, mediaType });
const attribute = (name: string, value: string | undefined): string =>
  value ? ` ${name}=${JSON.stringify(value)}` : "";

function textPart({ file, abridged }: GivenFile, content: string, withoutTools = false): LanguageModelV4TextPart {
  const { name, size, warning } = file;
  const tagged = (body: string, note?: string): LanguageModelV4TextPart =>
    text(
      `<file name=${JSON.stringify(name)}${attribute("warning", warning)}${attribute("note", note)}>\n${body}\n</file>\n`,
    );
  const { outline, characters } = abridged ?? {};
  const fitting =
    characters === undefined
      ? tagged(content)
      : tagged(content, `Only the start of its ${size} bytes fits here. You cannot read the rest.`);
  if (!outline || withoutTools) return fitting;
  // A server may turn out to refuse tools. The request is then sent again with what fits.
  const providerOptions = { saywhen: { withoutTools: fitting.text } };
  return { ...tagged(outline, `Its ${size} bytes are not given here, only described.`), providerOptions };
}

function scannedPages(given: GivenFile, pictures: string[], { shown, withoutTools }: FileSources): Part[] {
  const { name, pictures: facts } = given.file;
  if (!facts?.pages) return [];
  const count = shown.has(given.file) ? picturesOf(given) : 0;
  const parts = pictures
    .slice(0, count)
    .flatMap((data, at) => [
      text(`[Page ${facts.pages?.[at]} of ${JSON.stringify(name)}]\n`),
      picture(data, facts.mediaType),
    ]);
  return withoutTools
    ? parts
    : [...parts, text("[read_file with a page shows any scanned page that is not shown here.]\n")];
}

export function fileContent(given: GivenFile, sources: FileSources): Part[] {
  const { file } = given;
  const name = JSON.stringify(file.name);
  if (file.kind === "image" && !sources.shown.has(file)) {
    return [
      text(`[The image ${name} is left out, since a request can hold only so many. read_file shows it again.]\n`),
    ];
  }
  const content = sources.files.get(file.id);
  if (!content) return [text(`[The attached file ${name} is no longer available.]\n`)];
  if (content.kind === "text")
    return [
      textPart(given, content.text, sources.withoutTools),
      ...scannedPages(given, content.pictures ?? [], sources),
    ];
  const { pictures, mediaType } = content;
  const tiles = pictures.length > 1 ? `, cut into ${pictures.length} tiles that overlap a little` : "";
  return [
    text(`[Image ${name}${tiles}${attribute("warning", file.warning)}]\n`),
    ...pictures.map((data) => picture(data, mediaType)),
  ];
}
