// next.config.mjs builds the page from the AI SDK's sources, which are no public entry of its packages.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";

const { default: config } = await import(join(packageRoot, "next.config.mjs"));
const aliases = Object.entries<{ browser: string }>(config.turbopack.resolveAlias);

async function exportsOf(file: string) {
  const options = { bundle: true, packages: "external", format: "esm", write: false, metafile: true } as const;
  const { metafile } = await build({ ...options, absWorkingDir: packageRoot, entryPoints: [file] });
  return Object.values(metafile.outputs)[0]?.exports.sort();
}

test("`ai` is pinned, so that only an upgrade that runs these tests can change it", () => {
  const { dependencies } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  expect(dependencies.ai).toMatch(/^\d+\.\d+\.\d+$/);
});

test("`ai` is still published as one large file, without which the aliases could go", () => {
  expect(statSync(join(packageRoot, "node_modules/ai/dist/index.js")).size).toBeGreaterThan(300_000);
});

test.for(aliases)("the sources of %s export what the package does", async ([name, { browser }]) => {
  expect(await exportsOf(browser)).toEqual(await exportsOf(`./node_modules/${name}/dist/index.js`));
});
