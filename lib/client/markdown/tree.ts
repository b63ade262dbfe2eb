// The parser gives a flat list of tokens that open and close. The page draws a tree.
import type { Token } from "markdown-it";

export type Node = {
  /** The token's type without "_open", such as "paragraph", "fence" or "link". */
  type: string;
  children: Node[];
  /** The characters of text and code, and the source of a formula. */
  text: string;
  /** The line of the source, from 0, on which a block begins. */
  line?: number;
  /** Of a heading, from 1. */
  depth?: number;
  /** Of a numbered list. */
  start?: number;
  /** A paragraph in a list that has no blank lines. */
  tight?: boolean;
  align?: "left" | "center" | "right";
  href?: string;
  /** Of a footnote and its mark. */
  label?: string;
  checked?: boolean;
  tex?: string;
  display?: boolean;
  /** What follows an opening fence, such as "ts title=a.ts". */
  info?: string;
  /** The opening fence with its indentation, if no fence closes the block. */
  unclosed?: string;
  /** The block is unclosed because it is still being written. */
  growing?: boolean;
};

/** A model that loops on ">" or "*" would nest deep enough to overflow the stack, each time its chat is opened. */
export const DEEPEST = 60;

const WRAPPERS = /^(inline|thead|tbody)(_|$)/;

export const leaf = (type: string, text: string): Node => ({ type, text, children: [] });

/** Saywhen's own rules put what they found in `meta`, under the names that a node has. */
function toNode(token: Token): Node {
  const node: Node = { ...leaf(token.type.replace(/_open$/, ""), token.content), line: token.map?.[0], ...token.meta };
  switch (node.type) {
    case "heading":
      return { ...node, depth: Number(token.tag.slice(1)) };
    case "ordered_list":
      return { ...node, start: Number(token.attrGet("start") ?? 1) };
    case "paragraph":
      return { ...node, tight: token.hidden };
    case "th":
    case "td":
      return { ...node, align: token.attrGet("style")?.toString().replace("text-align:", "") as Node["align"] };
    case "link":
    case "image":
      return { ...node, href: String(token.attrGet("href") ?? token.attrGet("src")) };
    case "fence":
    case "code_block":
      return { ...node, text: token.content.replace(/\n$/, ""), info: token.info.trim() };
    default:
      return node;
  }
}

/** Nothing if the tokens nest too deeply. */
export function toTree(tokens: Token[]): Node[] | undefined {
  const root = leaf("root", "");
  const parents = [root];
  for (const token of tokens.flatMap((block) => (block.type === "inline" ? (block.children ?? []) : block))) {
    if (WRAPPERS.test(token.type) || (token.type === "text" && !token.content)) continue;
    if (token.nesting < 0) {
      parents.pop();
      continue;
    }
    const node = toNode(token);
    parents.at(-1)?.children.push(node);
    if (token.nesting > 0 && parents.push(node) >= DEEPEST) return undefined;
  }
  return root.children;
}
