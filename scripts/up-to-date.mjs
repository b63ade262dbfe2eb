import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { carryNext } from "./carried.mjs";
import { distInputs, pageInputs } from "./inputs.mjs";
import { install, isInstalled } from "./install.mjs";
import { exclusively } from "./lock.mjs";
import { giveUp, readIfPresent, root, runTool, succeeds } from "./project.mjs";

/**
 * In a process of its own, so that the server that follows keeps no bundler in memory.
 * @param {"buildDist" | "copyPageLicences"} job
 * @param {string} failure
 */
async function runBundler(job, failure) {
  const bundler = JSON.stringify(new URL("bundle.mjs", import.meta.url));
  const script = `import(${bundler}).then(({ ${job} }) => ${job}())`;
  if (!(await succeeds(process.execPath, ["--eval", script]))) giveUp(failure);
}

const buildDist = () => runBundler("buildDist", "The server could not be built.");

async function buildPages() {
  await runTool("next", ["next", "build"], { NODE_ENV: "production" });
  carryNext();
  await runBundler("copyPageLicences", "The licences of the pages' libraries could not be gathered.");
}

/** A half's stamp holds the fingerprint of the inputs that it was last built from, if that build finished. */
const HALVES = [
  { name: "the server", stamp: "dist/inputs.sha256", inputs: distInputs, build: buildDist },
  { name: "the pages", stamp: ".next/inputs.sha256", inputs: pageInputs, build: buildPages },
];

const staleHalves = () => HALVES.filter(({ stamp, inputs }) => readIfPresent(stamp) !== inputs());

/** Installs and builds whatever is missing or older than its sources. */
export async function bringUpToDate() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major * 100 + minor < 2020) giveUp(`Saywhen needs Node.js 20.20 or later, and this is ${process.version}.`);
  if (isInstalled({ withTools: false }) && staleHalves().length === 0) return;
  await exclusively(async () => {
    await install();
    for (const { name, stamp, inputs, build } of staleHalves()) {
      console.log(`Building ${name}…`);
      const builtFrom = inputs();
      rmSync(join(root, stamp), { force: true });
      await build();
      writeFileSync(join(root, stamp), builtFrom);
    }
  });
}
