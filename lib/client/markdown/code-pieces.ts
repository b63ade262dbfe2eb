// A code block is highlighted and drawn in pieces, so that only its last lines are worked on while it grows.
import type { Root, RootContent } from "hast";

export type Highlight = (source: string) => Root;
export type CodePiece = { source: string; nodes: RootContent[] };
export type CodePieces = { highlight: Highlight; code: string; finished: CodePiece[]; offset: number; last: CodePiece };

/** Lines in a piece. A comment or string that is longer than the last is cut, and its rest may get the wrong colour. */
const SIZES = [24, 48, 96, 192];
const LONGEST_HIGHLIGHTED = 20_000;

export const plain: Highlight = (value) => ({ type: "root", children: [{ type: "text", value }] });

function toPiece(source: string, highlight: Highlight): CodePiece {
  return { source, nodes: (source.length > LONGEST_HIGHLIGHTED ? plain : highlight)(source).children };
}

function firstLines(code: string, offset: number, count: number): string | undefined {
  let end = offset;
  for (let line = 0; line < count; line++) {
    end = code.indexOf("\n", end) + 1;
    if (end === 0) return undefined;
  }
  return code.slice(offset, end);
}

const lengthOf = (nodes: RootContent[]): number =>
  nodes.reduce(
    (sum, node) => sum + ("children" in node ? lengthOf(node.children) : "value" in node ? node.value.length : 0),
    0,
  );

/** Up to the last line break that is inside no comment, string or tag. */
function cutSafely({ source, nodes }: CodePiece): CodePiece | undefined {
  const at = nodes.findLastIndex((node) => node.type === "text" && node.value.includes("\n"));
  const node = nodes[at];
  if (node?.type !== "text") return undefined;
  const kept = [...nodes.slice(0, at), { ...node, value: node.value.slice(0, node.value.lastIndexOf("\n") + 1) }];
  return { source: source.slice(0, lengthOf(kept)), nodes: kept };
}

function nextPiece(code: string, offset: number, highlight: Highlight): CodePiece | undefined {
  let piece: CodePiece | undefined;
  for (const size of SIZES) {
    const source = firstLines(code, offset, size);
    if (source === undefined) return undefined;
    piece = toPiece(source, highlight);
    const cut = cutSafely(piece);
    if (cut) return cut;
  }
  return piece;
}

export function toPieces(previous: CodePieces | undefined, code: string, highlight: Highlight): CodePieces {
  const known = previous?.highlight === highlight && code.startsWith(previous.code) ? previous : undefined;
  if (known?.code === code) return known;
  let { finished = [], offset = 0 } = known ?? {};
  for (let piece = nextPiece(code, offset, highlight); piece; piece = nextPiece(code, offset, highlight)) {
    finished = [...finished, piece];
    offset += piece.source.length;
  }
  return { highlight, code, finished, offset, last: toPiece(code.slice(offset), highlight) };
}
