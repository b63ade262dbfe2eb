import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "./project.mjs";

/** @type {import("esbuild").BuildOptions} */
const forNode = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  packages: "external",
  logLevel: "warning",
};

/** Each `lib/…/<name>.worker.ts` becomes `dist/workers/<name>.worker.js`, where `workerFile` looks for it. */
export async function bundleWorkers() {
  const entryPoints = readdirSync(join(root, "lib"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".worker.ts"))
    .map((file) => ({ in: join("lib", file), out: basename(file, ".ts") }));
  if (entryPoints.length > 0) await build({ ...forNode, entryPoints, outdir: "dist/workers" });
}
