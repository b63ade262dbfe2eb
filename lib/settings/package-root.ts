import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findRoot(folder: string): string {
  if (existsSync(join(folder, "drizzle")) && existsSync(join(folder, "package.json"))) return folder;
  if (dirname(folder) === folder) {
    throw new Error(
      "Saywhen cannot find its own files. Keep it out of bundles (in Next.js: serverExternalPackages), or install it again.",
    );
  }
  return findRoot(dirname(folder));
}

/** The checkout or the installed package, found the same way from `lib` and from `dist`. */
export const packageRoot: string = findRoot(dirname(fileURLToPath(import.meta.url)));

/** The build bundles each `lib/**\/<name>.worker.ts` to this place. */
export const workerFile = (name: string): string => join(packageRoot, "dist", "workers", `${name}.worker.js`);
