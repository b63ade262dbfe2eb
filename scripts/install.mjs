import { giveUp, readIfPresent, succeeds } from "./project.mjs";

/** @param {string} lockfile */
const packagesIn = (lockfile) => JSON.parse(readIfPresent(lockfile) || "{}").packages ?? {};

/**
 * npm writes down what it has installed when it has finished, so an install that was cut short counts as none.
 * @param {{ withTools: boolean }} need `withTools`: also those that only build and test.
 */
export function isInstalled({ withTools }) {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json"))
    .filter(([path, entry]) => path && !entry.optional && (withTools || !(entry.dev || entry.devOptional)))
    .every(([path, entry]) => installed[path]?.version === entry.version);
}

export async function install() {
  if (isInstalled({ withTools: true })) return;
  console.log("Installing Saywhen's packages…");
  // The AI SDK declares Node 22 and runs on 20, so npm's warnings would only alarm.
  const installed = await succeeds("npm", ["install", "--no-save", "--include=dev", "--loglevel=error"]);
  if (!installed) giveUp("npm could not install the packages. Its reason is above.");
}
