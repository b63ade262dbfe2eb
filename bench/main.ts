// npm run bench -- [--postgres] [--streams=N] [section …]. docs/performance.md explains the figures.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { openTestDatabase } from "../tests/support/database.ts";
import { startModelServer } from "../tests/support/model-server.ts";
import { measureBrowser } from "./browser.ts";
import { beside, busyCore, heavyWork } from "./bystander.ts";
import { measureCaching } from "./caching.ts";
import { medianOf } from "./client.ts";
import { measureLongChat, memoryOverRuns, storedBytes } from "./growth.ts";
import { measureManyChats } from "./many-chats.ts";
import { measureMcpPeople } from "./mcp-people.ts";
import { meterCpuMsPer1000Tokens, roundTrips, startMetered, usageReportMs } from "./metering.ts";
import { measureProject } from "./projects.ts";
import { measureProvider, STAND_INS, startProvider } from "./providers.ts";
import { idleCpuMsPerMinute, restartWithSchedules } from "./schedules.ts";
import { closingMs, measureRoute, underLoad, warmUp } from "./streams.ts";
import { treeClosingMs } from "./sub-agents.ts";
import { type Saywhen, type Subject, startPlainRoute, startSaywhen } from "./subjects.ts";
import { measureTable } from "./tables.ts";
import { watchCores } from "./usage.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { postgres: { type: "boolean", default: false }, streams: { type: "string" } },
});
const model = await startModelServer();

type Figures = Record<string, number>;

function rounded(figures: Figures): Figures {
  const short: Figures = {};
  for (const name in figures) short[name] = Number(figures[name]?.toPrecision(3));
  return short;
}

/** Two sets of the same figures, and the second as a multiple of the first. */
function compare(baseName: string, base: Figures, name: string, figures: Figures): void {
  const row = (figure: string): Figures => {
    const [before = Number.NaN, after = Number.NaN] = [base[figure], figures[figure]];
    return rounded({ [baseName]: before, [name]: after, ratio: after / before });
  };
  console.table(Object.fromEntries(Object.keys(base).map((figure) => [figure, row(figure)])));
}

async function using<S extends Pick<Subject, "close">, T>(
  starting: Promise<S>,
  work: (subject: S) => Promise<T>,
): Promise<T> {
  const subject = await starting;
  return work(subject).finally(() => subject.close());
}

const withSaywhen = <T>(work: (subject: Saywhen) => Promise<T>): Promise<T> =>
  using(startSaywhen(model, values.postgres), work);

const SECTIONS: Record<string, () => Promise<void>> = {
  async streams() {
    const streams = Number(values.streams ?? 100);
    const plain = await using(startPlainRoute(model), (subject) => measureRoute(subject, "disconnect", streams));
    compare("plain route", plain, "Saywhen", await withSaywhen((subject) => measureRoute(subject, "stop", streams)));
  },
  async providers() {
    const measure = (subject: Subject): Promise<Figures> => measureProvider(subject, Number(values.streams ?? 100));
    for (const [api, standIn] of Object.entries(STAND_INS)) {
      await using(startProvider(api, standIn), async ({ env }) => {
        const plain = await using(startPlainRoute(model, env), measure);
        compare(
          `plain route, ${api}`,
          plain,
          "Saywhen",
          await using(startSaywhen(model, values.postgres, env), measure),
        );
      });
    }
  },
  bystander: () =>
    withSaywhen(async (subject) => {
      const works = { "a busy core": busyCore, ...heavyWork(subject) };
      await warmUp(subject);
      const rows: Record<string, Figures> = {};
      let usualMs: number | undefined;
      for (const [name, work] of Object.entries(works)) {
        const figures = await beside(subject, work);
        usualMs ??= figures.longestPauseMs;
        const ratios = { pauseRatio: figures.longestPauseMs / usualMs, stopRatio: figures.longestStopMs / usualMs };
        rows[name] = rounded({ ...figures, ...ratios });
      }
      console.table(rows);
    }),
  "long-chat": () =>
    withSaywhen(async (subject) => {
      await warmUp(subject);
      const [short = {}, long = {}] = await measureLongChat(subject, [100, 1000]);
      compare("100 turns", short, "1,000 turns", long);
    }),
  capacity: () =>
    withSaywhen(async (subject) => {
      await warmUp(subject);
      const rows: Record<string, Figures> = {};
      for (const streams of values.streams ? [Number(values.streams)] : [100, 200, 300, 600, 1000]) {
        let stopMs = Number.NaN;
        const [app, ...database] = subject.pids;
        const coresSince = watchCores({ app: [app], postgres: database });
        const { delayP50Ms, delayP99Ms, memoryMb, tokensPerSecond } = await underLoad(subject, streams, async () => {
          stopMs = await medianOf(9, () => closingMs(subject, "stop"));
        });
        const load = { tokensPerSecond, delayP50Ms, delayP99Ms, stopMs, memoryMb };
        rows[`${streams} streams`] = rounded({ ...load, ...coresSince() });
      }
      console.table(rows);
    }),
  memory: () =>
    withSaywhen(async (subject) => {
      const readings = await memoryOverRuns(subject, 10_000);
      console.table(
        rounded(Object.fromEntries(readings.map((mb, index) => [`MB after ${(index + 1) * 2000} runs`, mb]))),
      );
    }),
  storage: () =>
    withSaywhen(async (subject) => {
      const [whole = Number.NaN, trickled = Number.NaN] = await storedBytes(subject, 2000);
      compare("1 token", { bytes: whole }, "2,000 tokens", { bytes: trickled });
    }),
  async "many-chats"() {
    const database = await openTestDatabase(values.postgres ? "server" : "embedded");
    const figures = await measureManyChats(database).finally(() => database.close());
    console.table(Object.fromEntries(figures.map(({ name, ...times }) => [name, rounded(times)])));
  },
  async projects() {
    const measure = (pages: number): ReturnType<typeof measureProject> =>
      using(openTestDatabase(values.postgres ? "server" : "embedded"), (database) => measureProject(database, pages));
    await measure(1000); // Warms up the compiler, which would otherwise slow only the smaller project.
    const [small, large] = [await measure(1000), await measure(10_000)];
    compare("1,000 pages", { ...small.indexing, ...small.search }, "10,000 pages", {
      ...large.indexing,
      ...large.search,
    });
    compare("FTS5", large.fts5, "Saywhen", large.search);
  },
  tables: () =>
    withSaywhen(async (subject) => {
      const small = await measureTable(subject, 100_000);
      const large = await measureTable(subject, 1_000_000);
      compare("100,000 rows", small, "1,000,000 rows", large);
      compare("DuckDB alone", { ms: large.duckDbAloneMs }, "Saywhen", { ms: large.laterQueryMs });
    }),
  async metering() {
    const streams = Number(values.streams ?? 100);
    const app = await withSaywhen((subject) => warmUp(subject).then(() => underLoad(subject, streams)));
    await using(startMetered(model, values.postgres), async (parts) => {
      const cpuMsPer1000Tokens = await meterCpuMsPer1000Tokens(parts, streams);
      compare("the app", { cpuMsPer1000Tokens: app.cpuMsPer1000Tokens }, "the meter", { cpuMsPer1000Tokens });
      const without = await roundTrips(parts, model, false);
      compare("no meter", { roundTrips: without }, "the meter", { roundTrips: await roundTrips(parts, model, true) });
    });
  },
  usage: () =>
    using(startMetered(model, values.postgres), async (parts) => {
      const [small = {}, large = {}] = await usageReportMs(parts, [100_000, 1_000_000]);
      compare("100,000 requests", small, "1,000,000 requests", large);
    }),
  caching: async () => console.table(rounded(await measureCaching())),
  "sub-agents": () =>
    withSaywhen(async (subject) => {
      await warmUp(subject);
      const closing = async (depth: number): Promise<Figures> => ({
        stopMs: await medianOf(31, () => treeClosingMs(subject, depth)),
      });
      compare("one run", await closing(0), "12 sub-agents", await closing(2));
    }),
  // Two servers side by side, so that whatever else the machine does meets both.
  schedules: () =>
    withSaywhen((empty) =>
      withSaywhen(async (full) => {
        await Promise.all([restartWithSchedules(empty, 0), restartWithSchedules(full, 10_000)]);
        const [none, many] = await Promise.all([idleCpuMsPerMinute(empty), idleCpuMsPerMinute(full)]);
        compare("no schedules", { idleCpuMsPerMinute: none }, "10,000", { idleCpuMsPerMinute: many });
      }),
    ),
  async "mcp-people"() {
    const [few = {}, many = {}] = await measureMcpPeople(values.postgres, [10, 100]);
    console.table({ "10 people": rounded(few), "100 people": rounded(many) });
  },
  async browser() {
    const { javascriptKB, ...groups } = await measureBrowser();
    const named = Object.entries(groups).flatMap(([group, figures]) =>
      Object.entries(figures).map(([name, value]) => [`${group}, ${name}`, value]),
    );
    console.table(rounded({ javascriptKB, ...Object.fromEntries(named) }));
  },
};

const chosen = positionals.length > 0 ? positionals : Object.keys(SECTIONS);
try {
  const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) throw new Error(`There is no section "${unknown}". There are: ${Object.keys(SECTIONS).join(", ")}.`);
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, ${values.postgres ? "PostgreSQL" : "embedded database"}`,
  );
  for (const name of chosen) {
    console.log(`\n${name}`);
    await SECTIONS[name]?.();
  }
} finally {
  await model.close();
}
