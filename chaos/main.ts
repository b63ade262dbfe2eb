// `npm run chaos`. docs/chaos.md says what a round does and checks.
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { messageOf } from "../lib/protocol/errors.ts";
import { playRound } from "./round.ts";

const OPTIONS = {
  seed: { usual: randomInt(1_000_000), most: 1e9, about: "of the first round; each later one takes the next" },
  rounds: { usual: 1, most: 1000, about: "each on a new database" },
  runs: { usual: 300, most: 20_000, about: "at least, in each round" },
  users: { usual: 24, most: 500, about: "chats at the same time" },
  seconds: { usual: 240, most: 3600, about: "after which a round starts nothing new" },
};
type Name = keyof typeof OPTIONS;

const MOST_FINDINGS_SHOWN = 5;

function readOptions(): Record<Name, number> {
  const options = Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, { type: "string" as const }]));
  try {
    const { values } = parseArgs({ options });
    const numbers = Object.entries(OPTIONS).map(([name, { usual, most }]) => {
      const value = Number(values[name] ?? usual);
      const least = name === "seed" ? 0 : 1;
      if (Number.isInteger(value) && value >= least && value <= most) return [name, value];
      throw new Error(`--${name} is ${values[name]}: expected a whole number from ${least} to ${most}.`);
    });
    return Object.fromEntries(numbers);
  } catch (error) {
    console.error(`${messageOf(error)}\n\nnpm run chaos -- [options]`);
    for (const [name, { about }] of Object.entries(OPTIONS)) console.error(`  --${`${name} N`.padEnd(11)}${about}`);
    process.exit(2);
  }
}

const { seed: firstSeed, rounds, runs, users, seconds } = readOptions();
const total: Record<string, number> = {};
let findingCount = 0;
let isInterrupted = false;
let round = new AbortController();
// PostgreSQL runs as a daemon, so a round is always ended in order.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    isInterrupted = true;
    round.abort();
  });
}

for (let seed = firstSeed; seed < firstSeed + rounds && !isInterrupted; seed++) {
  console.log(`Seed ${seed}…`);
  round = new AbortController();
  const began = performance.now();
  const timer = setTimeout(() => round.abort(), seconds * 1000);
  const { findings, tally } = await playRound({ seed, runs, users, signal: round.signal });
  clearTimeout(timer);
  const took = Math.round((performance.now() - began) / 1000);
  console.log(`Seed ${seed}: ${tally.runs ?? 0} runs in ${took} s, ${findings.length} findings`);
  for (const check of new Set(findings.map((finding) => finding.check))) {
    const own = findings.filter((finding) => finding.check === check);
    console.log(`  ${check}: ${own.length}`);
    for (const { about, what } of own.slice(0, MOST_FINDINGS_SHOWN)) console.log(`    ${about}: ${what}`);
  }
  findingCount += findings.length;
  for (const [what, count] of Object.entries(tally)) total[what] = (total[what] ?? 0) + count;
}

for (const what of Object.keys(total).sort()) console.log(`${String(total[what]).padStart(7)}  ${what}`);
const isComplete = !isInterrupted && (total.runs ?? 0) >= rounds * runs;
if (findingCount > 0) console.log(`${findingCount} findings.`);
else console.log(isComplete ? "No findings." : "No findings, but it ended before it had made all its runs.");
process.exit(findingCount === 0 && isComplete ? 0 : 1);
