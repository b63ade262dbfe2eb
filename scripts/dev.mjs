// Next.js reloads pages in place. A change to the server, its routes included, starts it again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { install } from "./install.mjs";
import { exclusively } from "./lock.mjs";
import { root } from "./project.mjs";

await exclusively(install);
const { watchDist } = await import("./bundle.mjs");

/** @type {import("node:child_process").ChildProcess | undefined} */
let server;

async function stop() {
  if (server?.kill()) await once(server, "exit");
}

async function restart() {
  await stop();
  server = spawn(process.execPath, ["bin/saywhen.mjs", "serve", "--dev"], { cwd: root, stdio: "inherit" });
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().then(() => process.exit()));
await watchDist(restart);
