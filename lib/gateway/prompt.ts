// A client's messages as a prompt that the strictest servers take: one system text, then user and assistant in turn,
// and the results straight after their calls.
import type {
  LanguageModelV4FilePart,
  LanguageModelV4Prompt,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultPart,
} from "@ai-sdk/provider";
import { isJson, parseJson } from "../models/failure.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Content, Message, Part, ToolCall } from "./schemas.ts";

type Piece = LanguageModelV4TextPart | LanguageModelV4FilePart;
/** A call under the id that the client knows it by. */
type OpenCall = { id: string; field: string; part: LanguageModelV4ToolCallPart; result?: Piece[] };

const textPart = (text: string): LanguageModelV4TextPart => ({ type: "text", text });
/** Stands where one side has to speak and the client's messages have it silent. */
const SILENCE = textPart("…");

export const badField = (field: string, problem: string): Refusal =>
  new Refusal("malformed", `The field "${field}" ${problem}.`, { facts: { field } });

function imageOf(url: string, field: string): LanguageModelV4FilePart {
  const [start, mediaType] = /^data:(image\/[\w.+-]+)(?:;[^;,]*){0,4};base64,/i.exec(url) ?? [];
  if (!start || !mediaType) throw badField(field, "must be an image as a data URL in base64. No address is fetched");
  const data = Buffer.from(url.slice(start.length), "base64");
  if (data.length === 0) throw badField(field, "holds no image");
  return { type: "file", mediaType: mediaType.toLowerCase(), data: { type: "data", data: data.toString("base64") } };
}

function piecesOf(content: Content, field: string): Piece[] {
  const parts: Part[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return parts.flatMap((part, n): Piece[] => {
    if (part.type === "image_url") return [imageOf(part.image_url.url, `${field}.${n}.image_url.url`)];
    const text = part.type === "text" ? part.text : part.refusal;
    return text.trim() ? [textPart(text)] : [];
  });
}

function onlyText(pieces: Piece[], field: string): LanguageModelV4TextPart[] {
  if (pieces.every((piece) => piece.type === "text")) return pieces;
  throw badField(field, "may not hold an image: only the user's messages and the results of tools can");
}

function callOf({ id, function: { name, arguments: json } }: ToolCall, field: string, serial: number): OpenCall {
  const input = json.trim() ? parseJson(json) : {};
  if (!isJson(input)) throw badField(`${field}.function.arguments`, "must be a JSON object, as text");
  // Numbered, so that the next request of this conversation begins the same and finds the provider's cache.
  const toolCallId = `c${String(serial).padStart(8, "0")}`;
  return { id, field, part: { type: "tool-call", toolCallId, toolName: name, input } };
}

function resultOf({ field, part: { toolCallId, toolName }, result }: OpenCall): LanguageModelV4ToolResultPart {
  if (!result) throw badField(field, "is a call that no tool message answers");
  const output: LanguageModelV4ToolResultPart["output"] = result.every((piece) => piece.type === "text")
    ? { type: "text", value: result.map(({ text }) => text).join("\n") || "(empty)" }
    : { type: "content", value: result };
  return { type: "tool-result", toolCallId, toolName, output };
}

export function promptOf(messages: Message[]): LanguageModelV4Prompt {
  const system: LanguageModelV4TextPart[] = [];
  const turns: LanguageModelV4Prompt = [];
  const open: OpenCall[] = [];
  let serial = 0;

  function closeCalls(): void {
    if (open.length > 0) turns.push({ role: "tool", content: open.splice(0).map(resultOf) });
  }

  function addUser(content: Piece[]): void {
    const last = turns.at(-1);
    if (last?.role === "tool") turns.push({ role: "assistant", content: [SILENCE] });
    if (last?.role === "user") for (const piece of content) last.content.push(piece);
    else turns.push({ role: "user", content });
  }

  function addAssistant(content: (LanguageModelV4TextPart | LanguageModelV4ToolCallPart)[]): void {
    const last = turns.at(-1);
    if (!last) addUser([SILENCE]);
    if (last?.role !== "assistant") turns.push({ role: "assistant", content });
    else for (const part of content) last.content.push(part.type === "text" ? textPart(`\n\n${part.text}`) : part);
  }

  for (const [n, message] of messages.entries()) {
    const field = `messages.${n}`;
    const pieces = piecesOf(message.content ?? "", `${field}.content`);
    if (message.role === "tool") {
      const call = open.find(({ id, result }) => id === message.tool_call_id && !result);
      if (!call) throw badField(`${field}.tool_call_id`, "names no call that waits for its result");
      call.result = pieces;
    } else if (message.role === "user") {
      closeCalls();
      if (pieces.length === 0) addUser([SILENCE]);
      else addUser(message.name ? [textPart(`${message.name}:`), ...pieces] : pieces);
    } else if (message.role === "assistant") {
      closeCalls();
      for (const [k, call] of message.tool_calls?.entries() ?? [])
        open.push(callOf(call, `${field}.tool_calls.${k}`, ++serial));
      const content = [...onlyText(pieces, `${field}.content`), ...open.map(({ part }) => part)];
      if (content.length > 0) addAssistant(content);
    } else for (const piece of onlyText(pieces, `${field}.content`)) system.push(piece);
  }
  closeCalls();

  if (turns.length === 0) addUser([SILENCE]);
  if (turns.at(-1)?.role === "assistant")
    throw badField("messages", "must end with the user's message or a tool's result: no answer can be continued");
  if (system.length === 0) return turns;
  return [{ role: "system", content: system.map(({ text }) => text).join("\n\n") }, ...turns];
}
