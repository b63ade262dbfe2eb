import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof diceFor>;

/** The same names always give the same throws. Each run has dice of its own, so timing cannot shift another's. */
export function diceFor(...names: (string | number)[]) {
  let throws = 0;
  const next = (): number =>
    createHash("sha256").update(`${names.join()} ${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number): number => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    chance: (share: number): boolean => next() < share,
    pick: <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)] as T,
    shuffled: <T>(items: readonly T[]): T[] =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
