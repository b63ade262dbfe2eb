/** Postgres indents the further lines of a message, so no text that it quotes can pass for one of these. */
const LAST_WORDS = /^(?:\S+ \S+ \S+ \[\d+\] (?:PANIC|FATAL): +(.*)|Aborted\(.*)/;

/** Where a real Postgres would exit, as on a full disk, PGlite logs this and then loops for ever. So we exit for it. */
export function lastWordsIn(line: string): string | undefined {
  const words = LAST_WORDS.exec(line);
  return words ? (words[1] ?? line) : undefined;
}
