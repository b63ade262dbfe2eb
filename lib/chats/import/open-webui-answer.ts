// An answer of Open WebUI. Newer ones are a list of items, and older ones one text with HTML for reasoning and calls.
import { z } from "zod";
import type { AnswerPart } from "./foreign-chat.ts";
import { LEFT_OUT, type LeaveOut } from "./imported-chat.ts";
import { listOf } from "./lenient.ts";

const Texts = listOf(z.object({ text: z.string() }));
export const Output = listOf(z.object({ type: z.string(), content: Texts, summary: Texts }));

const withText = (parts: AnswerPart[]): AnswerPart[] =>
  parts.map((part) => ({ ...part, text: part.text.replace(/^\n+/, "").trimEnd() })).filter(({ text }) => text);

export function partsOfOutput(output: z.infer<typeof Output>, leaveOut: LeaveOut): AnswerPart[] {
  const parts: AnswerPart[] = [];
  for (const { type, content, summary } of output) {
    const text = (summary.length > 0 ? summary : content).map((piece) => piece.text).join("\n\n");
    if (type === "message" || type === "reasoning") parts.push({ kind: type === "message" ? "text" : type, text });
    else if (!type.endsWith("_output")) leaveOut(LEFT_OUT.tools);
  }
  return withText(parts);
}

/** A code block comes first, so that an answer which only shows such HTML keeps it. Either may lack its end. */
const CODE_OR_DETAILS =
  /^(`{3,})[^`\n]*\n.*?(?:^\1|$(?!.))|^<details type="(reasoning|tool_calls|code_interpreter)"[^\n]*\n(?:<summary>[^\n]*\n)?(.*?)(?:^<\/details>|$(?!.))/gms;

const ENTITIES: Record<string, string> = { "&gt;": ">", "&lt;": "<", "&quot;": '"', "&#x27;": "'", "&amp;": "&" };

/** Each line is quoted, and some versions then escape all of it. */
function unquoted(text: string): string {
  const plain = text.startsWith("&gt;") ? text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity) : text;
  return plain.replace(/^> ?/gm, "");
}

/** Where Open WebUI did not recognise a model's reasoning, it stored that as it came. */
const MODELS_OWN_TAGS = /^\s*<(think|thinking)>(.*?)<\/\1>/s;

export function partsOfContent(answer: string, leaveOut: LeaveOut): AnswerPart[] {
  const [tagged = "", , thought = ""] = MODELS_OWN_TAGS.exec(answer) ?? [];
  const content = answer.slice(tagged.length);
  const parts: AnswerPart[] = [{ kind: "reasoning", text: thought }];
  let from = 0;
  for (const { 0: whole, 2: type, 3: inside = "", index } of content.matchAll(CODE_OR_DETAILS)) {
    if (!type) continue;
    parts.push({ kind: "text", text: content.slice(from, index) });
    if (type === "reasoning") parts.push({ kind: type, text: unquoted(inside) });
    else leaveOut(LEFT_OUT.tools);
    from = index + whole.length;
  }
  return withText([...parts, { kind: "text", text: content.slice(from) }]);
}
