// What a test file needs, told by what it imports, so that no list of quick tests has to be kept.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const TESTS = join(import.meta.dirname, "..");
/** They run the built app, a database (every test of one reaches `postgres.ts`), or an MCP server. */
const SLOW_SUPPORT = ["app.ts", "postgres.ts", "mcp-lab.ts"].map((name) => join(TESTS, "support", name));
const RELATIVE_IMPORT = /^(?:import|export) (?!type )[^;]*?"(\.[^"]+)";/gm;

function isSlow(testFile: string): boolean {
  const reached = new Set([testFile]);
  for (const file of reached) {
    for (const [, path = ""] of readFileSync(file, "utf8").matchAll(RELATIVE_IMPORT)) {
      const imported = join(dirname(file), path);
      if (imported.startsWith(TESTS)) reached.add(imported);
    }
  }
  return SLOW_SUPPORT.some((file) => reached.has(file));
}

/** As paths from the project's root. */
export function testFiles(kind: "quick" | "slow"): string[] {
  return readdirSync(TESTS, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.test\.tsx?$/.test(name))
    .map((name) => join(TESTS, name))
    .filter((file) => isSlow(file) === (kind === "slow"))
    .map((file) => relative(dirname(TESTS), file).replaceAll(sep, "/"));
}
