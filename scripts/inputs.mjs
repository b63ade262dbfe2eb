// What each half of the build is made from.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { root } from "./project.mjs";

const SHARED = ["package.json", "package-lock.json", "tsconfig.json", "scripts/carried.mjs"];

/** @param {string} path */
const statOf = (path) => statSync(path, { throwIfNoEntry: false });

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  if (statOf(path)?.isDirectory()) return readdirSync(path).flatMap((name) => filesAt(join(path, name)));
  return statOf(path) ? [path] : [];
}

/** @param {string[]} paths */
const filesIn = (paths) => paths.flatMap((path) => filesAt(join(root, path)));

/**
 * The project's own files that this one imports, other than for their types.
 * @param {string} file
 */
function importsOf(file) {
  const code = readFileSync(file, "utf8").replace(/^import type [^;]*;/gm, "");
  return [...code.matchAll(/(?:from |import[ (])["'](@|\.\.?)\/([^"'\n]+)["']/g)]
    .map(([, start = "", rest = ""]) => (start === "@" ? join(root, rest) : join(dirname(file), start, rest)))
    .flatMap((path) => [path, `${path}.ts`, `${path}.tsx`])
    .filter((path) => statOf(path)?.isFile());
}

/** @param {Iterable<string>} files */
function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of [...files].sort()) hash.update(`${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

export const distInputs = () =>
  fingerprint(filesIn([...SHARED, "lib", "scripts/bundle.mjs", "scripts/bundled-packages.mjs"]));

export function pageInputs() {
  const files = new Set(filesIn([...SHARED, "app", "components", "public", "next.config.mjs", "postcss.config.mjs"]));
  for (const file of files) for (const imported of importsOf(file)) files.add(imported);
  return fingerprint(files);
}
