import { diffLines } from "diff";

const COMPARING_MS = 50;

/** `undefined` if the texts differ too much to be compared quickly. */
export function changedLines(before: string, after: string): { added: number; removed: number } | undefined {
  if (before === "") return { added: after ? after.replace(/\n$/, "").split("\n").length : 0, removed: 0 };
  const pieces = diffLines(before, after, { timeout: COMPARING_MS });
  const total = (side: "added" | "removed"): number =>
    pieces?.reduce((sum, piece) => sum + (piece[side] ? piece.count : 0), 0) ?? 0;
  return pieces && { added: total("added"), removed: total("removed") };
}
