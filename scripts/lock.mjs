import { mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "./project.mjs";

const LOCK = join(root, ".build.lock");
/** The holder touches the lock every second. One that was killed does not. */
const ABANDONED_MS = 10_000;

const release = () => rmSync(LOCK, { recursive: true, force: true });

function take() {
  const held = statSync(LOCK, { throwIfNoEntry: false });
  if (held && Date.now() - held.mtimeMs > ABANDONED_MS) release();
  // It returns the folder only to the process that made it.
  return mkdirSync(LOCK, { recursive: true }) !== undefined;
}

/**
 * Lets one process at a time install and build in this checkout.
 * @param {() => Promise<void>} work
 */
export async function exclusively(work) {
  for (let tries = 0; !take(); tries++) {
    if (tries === 0) console.log("Waiting for another build in this folder…");
    await sleep(250);
  }
  const heartbeat = setInterval(() => utimesSync(LOCK, new Date(), new Date()), 1000);
  process.on("exit", release);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    process.off("exit", release);
    release();
  }
}
