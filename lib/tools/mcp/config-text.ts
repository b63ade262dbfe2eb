// Finds the servers' entries in JSON as other apps write it and as people paste it.
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isObject } from "./is-object.ts";

export type RawEntry = { name: string; entry: unknown };

export const ADDRESS_KEYS = ["url", "serverUrl", "httpUrl"];

const isEntry = (value: unknown): boolean =>
  isObject(value) && ["command", ...ADDRESS_KEYS].some((key) => typeof value[key] === "string");

function describeFault(text: string, { error, offset }: ParseError): string {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length;
  const fault = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  const backslashes = /Escape|Unicode/.test(fault) ? " Write each backslash of a path twice." : "";
  const quotes = /[“”‘’']/.test(text.charAt(offset)) ? ' Use straight double quotes (").' : "";
  return `Line ${line} is not valid JSON: ${fault.toLowerCase()}.${backslashes}${quotes}`;
}

function parseJson(given: string): unknown {
  const text = given
    .replace(/^\uFEFF+/, "")
    .replace(/^[ \t]*```\w*[ \t]*$/gm, "")
    // Web pages indent with no-break spaces.
    .replace(/^[ \t\u00A0]+/gm, " ");
  // READMEs often show one member without the braces around it.
  const whole = /^\s*"/.test(text) ? `{${text}\n}` : text;
  const errors: ParseError[] = [];
  const value = parse(whole, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(describeFault(whole, errors[0]));
  return value;
}

/** Throws an error that names the fault. */
export function entriesIn(text: string): RawEntry[] {
  const root = parseJson(text) ?? {};
  const expected = 'Expected { "mcpServers": { "name": { "command": … } } }, or a "url" in place of the command.';
  if (!isObject(root)) throw new Error(expected);
  if (isEntry(root)) {
    if (typeof root.name === "string") return [{ name: root.name.trim(), entry: root }];
    throw new Error('This server needs a name. Write it as { "name of your choice": { … } }.');
  }
  const lists = [root.mcpServers, root.servers, isObject(root.mcp) ? root.mcp.servers : undefined].filter(Boolean);
  if (lists.length === 0 && Object.values(root).some(isEntry)) lists.push(root);
  if (lists.length === 0 && Object.keys(root).length > 0) throw new Error(`No servers were found. ${expected}`);
  if (!lists.every(isObject)) throw new Error(expected);
  return lists.flatMap((list) => Object.entries(list).map(([name, entry]) => ({ name: name.trim(), entry })));
}
