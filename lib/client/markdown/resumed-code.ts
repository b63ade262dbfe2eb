// An answer can be cut off inside a code block. Some models then open the block again, and others go straight on
// with the code: read by itself, that code would be prose, and its closing fence would turn the prose into code.
import { parse } from "./parse.ts";
import type { Node } from "./tree.ts";

export type Answer = {
  text: string;
  /** It is still growing, or was itself cut off. */
  unfinished: boolean;
  /** The user asked the model to go on, and for nothing else. */
  askedToGoOn: boolean;
};

/** What an answer may go on with. `earlier` are the answers right before it that were cut off, oldest first. */
export type Sequel = Omit<Answer, "text"> & { earlier: Answer[] };

/** A line such as "Here is the rest:", or as much of one as has come. */
const SENTENCE =
  /^[*_([]*[\p{Lu}\p{Lo}](?:(?:`[^`\n]*`|[^\n`;={}<>])*[.:!?…。：！][*_)\]]*[ \t]*(?:\n|$)|[\p{L} ,.!'’—-]*$)/u;

function goesStraightOn(fence: string, { text, unfinished, askedToGoOn }: Answer): boolean {
  const fences = [...text.matchAll(new RegExp(`^[ \\t]*${fence}${fence[0]}*([^\\n\`]*)$`, "gm"))];
  const opensWithProse = SENTENCE.test(text.replace(/^\n+/, ""));
  const [first] = fences;
  if (!first) return askedToGoOn && !opensWithProse;

  // A fence that names a language can only open a block. If an odd number come before it, the first closes one.
  const named = fences.findIndex(([, info]) => info?.trim());
  if (named === 0) return false;
  const lead = text.slice(0, first.index).trim();
  if (named > 0 || !unfinished) {
    return (named > 0 ? named : fences.length) % 2 === 1 && !(opensWithProse && /[:：]$/.test(lead));
  }
  return askedToGoOn && (lead ? !opensWithProse : text.startsWith("\n\n", first.index + first[0].length));
}

/** The answer's text, with the opening fence of the code that it goes on with. */
export function resumeCode(cutOff: Node | undefined, answer: Answer): string {
  const { text } = answer;
  const fence = cutOff?.unclosed?.trim();
  if (!cutOff?.unclosed || !fence || !goesStraightOn(fence, answer)) return text;
  const closing = new RegExp(`^[ \\t]*(?=${fence})`, "m").exec(text);
  // Code in a list is indented, and the list is not here.
  const indentation = new RegExp(`^ {0,${cutOff.unclosed.length - fence.length}}`, "gm");
  const code = text.slice(0, closing?.index).replace(indentation, "").replace(/^\n/, "");
  const rest = closing ? text.slice(closing.index + closing[0].length) : "";
  return code.trim() ? `${fence}${cutOff.info}\n${code}${rest}` : rest.replace(/^.*/, "");
}

/** The code block in which the last of these answers was cut off. Each of them may go on with the one before. */
export function cutOffCode(answers: Answer[]): Node | undefined {
  return answers.reduce<Node | undefined>((cutOff, answer) => {
    if (!answer.text.trim()) return cutOff;
    let last = parse(resumeCode(cutOff, answer)).at(-1);
    while (last?.children.length) last = last.children.at(-1);
    return last?.unclosed ? last : undefined;
  }, undefined);
}
