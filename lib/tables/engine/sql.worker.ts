// The process in which DuckDB runs, one job at a time. Its working folder holds the files that it was given.
import { rmSync } from "node:fs";
import { getPriority, setPriority, tmpdir } from "node:os";
import { messageOf } from "../../protocol/errors.ts";
import type { Job, Reply, Source } from "./jobs.ts";
import { LIMITS } from "./jobs.ts";
import { outline, preview } from "./preview.ts";
import { runQuery } from "./run-query.ts";

const folder = process.argv[2] as string;

/** An ordinary exit would wait for DuckDB's threads. */
function leave(): void {
  try {
    process.chdir(tmpdir());
    rmSync(folder, { recursive: true, force: true });
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

function run(job: Job): Promise<unknown> {
  if (job.kind === "query") return runQuery(job.sources, job);
  const source = job.sources[0] as Source;
  return job.kind === "preview" ? preview(source, job) : outline(source, job);
}

function checkMemory(): void {
  if (process.memoryUsage.rss() > LIMITS.processMegabytes * 2 ** 20) leave();
}

async function answer(job: Job): Promise<void> {
  const watch = setInterval(checkMemory, 20);
  const reply: Reply = await run(job).then(
    (output) => ({ output }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  clearInterval(watch);
  process.send?.(reply, () => {});
}

setPriority(Math.max(5, getPriority()));
process.on("message", answer);
for (const ending of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(ending, leave);
// The server may have gone while this was loading.
if (!process.connected) leave();
