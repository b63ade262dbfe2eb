// Node 20 runs no TypeScript, so the server, the terminal, the library and the workers are bundled into dist/.
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { build, context } from "esbuild";
import { bundledPackages, copyLicences } from "./bundled-packages.mjs";
import { carryPdfJs } from "./carried.mjs";
import { root, runTool } from "./project.mjs";

/** @type {import("esbuild").BuildOptions} */
const FOR_NODE = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [bundledPackages],
  // Bundled CommonJS calls `require`, which a module does not have.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  logLevel: "warning",
};

/** Splitting keeps what `await import` loads out of memory until then. */
const PROGRAMS = {
  ...FOR_NODE,
  entryPoints: { cli: "lib/cli/main.ts", index: "lib/library/index.ts" },
  outdir: "dist",
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
};

/**
 * `saywhen/react`, for the host's own bundler, which also supplies React.
 * @type {import("esbuild").BuildOptions}
 */
const FOR_REACT = {
  ...FOR_NODE,
  platform: "browser",
  target: "es2022",
  banner: {},
  entryPoints: ["lib/client/react/index.ts"],
  outfile: "dist/react.js",
};

/** Each `lib/…/<name>.worker.ts` becomes `dist/workers/<name>.worker.js`, where `workerFile` looks for it. */
function workers() {
  const entryPoints = readdirSync(join(root, "lib"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".worker.ts"))
    .map((file) => ({ in: join("lib", file), out: basename(file, ".ts") }));
  return { ...FOR_NODE, entryPoints, outdir: "dist/workers", splitting: true, chunkNames: "chunks/[name]-[hash]" };
}

export async function bundleWorkers() {
  await build(workers());
}

const emptyDist = () => rmSync(join(root, "dist"), { recursive: true, force: true });

export async function buildDist() {
  emptyDist();
  const declarations = runTool("typescript", ["tsc", "--project", "lib/library/tsconfig.types.json"]);
  carryPdfJs();
  await Promise.all([build(PROGRAMS), build(FOR_REACT), bundleWorkers(), declarations]);
}

/** Next.js keeps no list of the packages in its pages, so they are bundled once more, only to see what they import. */
export async function copyPageLicences() {
  const bundle = await build({
    absWorkingDir: root,
    entryPoints: ["app/**/layout.tsx", "app/**/page.tsx", "lib/client/**/worker.ts"],
    bundle: true,
    format: "esm",
    splitting: true,
    external: ["next", "node:*"],
    loader: { ".woff2": "empty" },
    conditions: ["style"],
    outdir: "unwritten",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  copyLicences(bundle, ".next/server");
}

/** @param {() => Promise<void>} onBuilt */
export async function watchDist(onBuilt) {
  emptyDist();
  await (await context(workers())).watch();
  /** @type {import("esbuild").Plugin} */
  const notify = { name: "notify", setup: (it) => it.onEnd(({ errors }) => (errors.length ? undefined : onBuilt())) };
  await (await context({ ...PROGRAMS, plugins: [bundledPackages, notify] })).watch();
}
