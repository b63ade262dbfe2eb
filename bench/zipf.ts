// Made-up text whose words are as unevenly common as those of real text.
const VOCABULARY = 30_000;

export const wordOfRank = (rank: number): string => `${(rank * 7919).toString(36)}x`;

/** Words are drawn by Zipf's law, from a seeded generator. */
export function writer(seed = 1): (words: number) => string {
  let state = seed;
  function word(): string {
    state = (state * 48_271) % 2_147_483_647;
    return wordOfRank(Math.floor(VOCABULARY ** (state / 2_147_483_647)));
  }
  return (words) => Array.from({ length: words }, word).join(" ");
}
