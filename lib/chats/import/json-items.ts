import { JSONParser, TokenType } from "@streamparser/json";
import { isRefusal, messageOf, Refusal } from "../../protocol/errors.ts";
import { decoderOf, detectEncoding } from "../../util/text-encoding.ts";
import { EXPORT_VERSION } from "../export/export-format.ts";
import type { Document } from "./archive.ts";
import { NOT_AN_EXPORT } from "./other-files.ts";

/** One chat is in memory at a time, with its files. */
const LARGEST_CHAT = 512 * 2 ** 20;
const DEEPEST = 500;
/** LibreChat puts each message inside the one before, two levels down. */
const DEEPEST_THREAD = 40_000;
/** Of Saywhen's export. Another app's lists of these names are passed over. */
const OWN_LISTS = ["projects", "projectFiles"];

/** Exports are UTF-8, until an editor or PowerShell saves them again. */
function decoderFor(start: Buffer): (bytes: Buffer) => Buffer | string {
  const encoding = detectEncoding(start) ?? "utf-8";
  if (encoding === "utf-8") return (bytes) => bytes;
  const decoder = decoderOf(encoding);
  return (bytes) => decoder.write(bytes);
}

function parserFor(start: string, onItem: (item: unknown) => void): JSONParser {
  const root = start.trimStart()[0];
  if (root !== "[" && root !== "{") throw new Refusal("malformed", NOT_AN_EXPORT);
  const paths =
    root === "["
      ? ["$.*"]
      : [
          "$",
          "$.conversationId",
          "$.format",
          "$.version",
          "$.chats.*",
          "$.conversations.*",
          ...OWN_LISTS.map((name) => `$.${name}.*`),
        ];
  const parser = new JSONParser({ paths });
  const stamp: Record<string, unknown> = {};
  let depth = 0;
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    const deepest = stamp.conversationId ? DEEPEST_THREAD : DEEPEST;
    if (depth > deepest) throw new Error(`it is nested more than ${deepest} deep`);
  };
  parser.onValue = ({ key, value, parent, stack }) => {
    // The parser would keep every chat in its list.
    if (Array.isArray(parent)) parent.length = 0;
    if (OWN_LISTS.includes(String(stack[1]?.key)) && (stamp.format !== "saywhen" || typeof key === "string")) return;
    if (typeof key !== "string") return onItem(value);
    stamp[key] = value;
    if (stamp.format !== "saywhen" || !(Number(stamp.version) > EXPORT_VERSION)) return;
    throw new Refusal("malformed", "This export is from a newer release of Saywhen. Update this one to import it.");
  };
  return parser;
}

/**
 * The chats and projects of a document, one at a time. If it is an object, that comes last, without them: it may be a chat itself.
 * Where it is damaged, those before that place come first.
 */
export async function* jsonItems(document: Document, onRead: (bytes: number) => void): AsyncGenerator<unknown> {
  const items: unknown[] = [];
  let decode: ReturnType<typeof decoderFor> | undefined;
  let parser: JSONParser | undefined;
  let sinceItem = 0;
  try {
    for await (const bytes of (await document.open()) as AsyncIterable<Buffer>) {
      decode ??= decoderFor(bytes);
      const piece = decode(bytes);
      parser ??= parserFor(piece.toString(), (item) => items.push(item));
      parser.write(piece);
      onRead(bytes.length);
      sinceItem = items.length > 0 ? 0 : sinceItem + bytes.length;
      if (sinceItem > LARGEST_CHAT) throw new Refusal("too-large", "One chat in this export has more than 512 MB.");
      yield* items.splice(0);
    }
  } catch (error) {
    yield* items;
    if (isRefusal(error)) throw error;
    throw new Refusal("malformed", `${document.name} is damaged, or is not JSON in UTF-8: ${messageOf(error)}`);
  }
  if (!parser) throw new Refusal("malformed", `${document.name} is empty.`);
  if (!parser.isEnded) throw new Refusal("malformed", `${document.name} is cut off. Download or copy it again.`);
}
