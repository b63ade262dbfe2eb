// What is approved has to be what was read, so characters that show as nothing, or that move others, are spelt out.

/** Controls, direction marks, invisible and unassigned characters, and every blank but a space, a tab and a line break. */
const UNSEEN = /((?:(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

function escaped(characters: string): string {
  const codes = [...characters].map((character) => (character.codePointAt(0) ?? 0).toString(16));
  return codes.map((code) => (code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, "0")}`)).join("");
}

/** The text in pieces, of which every second one is unseen characters, written as escapes such as `\u202e`. */
export const splitUnseen = (text: string): string[] =>
  text.split(UNSEEN).map((piece, at) => (at % 2 === 1 ? escaped(piece) : piece));

export const spellOut = (text: string): string => splitUnseen(text).join("");
