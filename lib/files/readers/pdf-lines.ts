// A page's pieces of text as lines. They stay in the order of drawing, in which one column follows another.
import { inReadingOrder, withBracketsFacing } from "./pdf-right-to-left.ts";

export type Cell = { text: string; left: number; right: number };
/** `baseline` grows upwards, and `size` is the font's. */
export type Piece = Cell & { baseline: number; size: number };
/** A form's field. `alone` is its text where no words stand beside it. */
export type Field = Cell & { bottom: number; top: number; alone: string };
/** Its cells are what wide gaps part it into. */
export type Line = { cells: Cell[]; baseline: number; size: number };

type Draft = { pieces: Piece[]; baseline: number; size: number };

// As shares of the font's size.
const SAME_LINE = 0.6;
const RAISED = 0.12;
const WORD_GAP = 0.1;
const CELL_GAP = 0.9;

const LIST_MARK = /^([•◦▪‣●○\p{Co}]|\(?\w{1,2}\)|\d{1,2}\.)$/u;

function draftsOf(pieces: Piece[]): Draft[] {
  const drafts: Draft[] = [];
  for (const piece of pieces) {
    const { baseline, size } = piece;
    const last = drafts.at(-1);
    if (last && Math.abs(baseline - last.baseline) < SAME_LINE * Math.max(size, last.size)) {
      last.pieces.push(piece);
      if (size > last.size) Object.assign(last, { baseline, size });
    } else drafts.push({ pieces: [piece], baseline, size });
  }
  return drafts;
}

/** Beside its label, or else under the nearest line above it. */
function addField(drafts: Draft[], { text, alone, left, right, bottom, top }: Field): void {
  const beside = drafts.find(({ baseline, size }) => baseline + size / 2 > bottom && baseline < top);
  if (beside) {
    beside.pieces.push({ text: ` ${text} `, left, right, baseline: beside.baseline, size: beside.size });
    return;
  }
  const nearest = Math.min(...drafts.map(({ baseline }) => baseline).filter((baseline) => baseline >= top));
  const place = { baseline: bottom, size: 10 };
  const index = drafts.findLastIndex(({ baseline }) => baseline === nearest) + 1;
  drafts.splice(index, 0, { ...place, pieces: [{ ...place, text: alone, left, right }] });
}

/** A footnote's mark or an exponent must not become one more digit of the number before it. */
function withHeight({ text, baseline }: Piece, main: Piece): string {
  const rise = (baseline - main.baseline) / main.size;
  if (Math.abs(rise) < RAISED || !/^[\w,+−–-]{1,12}$/.test(text.trim())) return text;
  if (/[a-z]/i.test(text)) return rise > 0 ? `^${text}` : text;
  const digits = rise > 0 ? "⁰¹²³⁴⁵⁶⁷⁸⁹" : "₀₁₂₃₄₅₆₇₈₉";
  return text.replace(/\d/g, (digit) => digits.charAt(Number(digit))).replace(/[−-]/g, rise > 0 ? "⁻" : "₋");
}

function cellOf(pieces: Piece[]): Cell {
  const main = pieces.reduce((best, piece) =>
    (piece.size - best.size || piece.text.length - best.text.length) > 0 ? piece : best,
  );
  const texts = pieces.flatMap((piece, index) => {
    const gap = piece.left - (pieces[index - 1]?.right ?? piece.left);
    return [...(gap > WORD_GAP * main.size ? [" "] : []), withHeight(piece, main)];
  });
  return {
    text: withBracketsFacing(inReadingOrder(texts).join("")).replace(/\s+/g, " ").trim(),
    left: pieces[0]?.left ?? 0,
    right: Math.max(...pieces.map(({ right }) => right)),
  };
}

function lineOf({ pieces, baseline, size }: Draft): Line {
  const groups: Piece[][] = [];
  let reached = Number.NEGATIVE_INFINITY;
  for (const [index, piece] of pieces.sort((one, other) => one.left - other.left).entries()) {
    const followsListMark = index === 1 && LIST_MARK.test(pieces[0]?.text ?? "");
    if (followsListMark || piece.left - reached <= CELL_GAP * size) groups.at(-1)?.push(piece);
    else groups.push([piece]);
    reached = Math.max(reached, piece.right);
  }
  return { cells: groups.map(cellOf), baseline, size };
}

export function linesOf(pieces: Piece[], fields: Field[]): Line[] {
  const drafts = draftsOf(pieces);
  for (const field of fields) addField(drafts, field);
  return drafts.map(lineOf);
}
