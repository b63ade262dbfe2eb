import { expect, test } from "vitest";
import { FAULT_NAMES } from "../../chaos/faults.ts";
import { playRound } from "../../chaos/round.ts";
import { hasPostgres } from "../support/postgres.ts";

test.runIf(hasPostgres)("a short round of chaos breaks no promise", { timeout: 240_000 }, async ({ signal }) => {
  const { findings, tally } = await playRound({ seed: 1, runs: 60, users: 12, signal });
  expect(findings).toEqual([]);
  // A round in which nothing worked would have no findings either.
  const expected = [
    "run: completed",
    "run: cancelled: user",
    "run: failed: lost",
    "call: done",
    "sub-agents",
    "firings",
    "ledger: exact rows",
  ];
  expect(Object.keys(tally)).toEqual(
    expect.arrayContaining([...expected, ...FAULT_NAMES.map((name) => `fault: ${name}`)]),
  );
});
