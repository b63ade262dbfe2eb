// Which packages go into dist/. npm installs those that package.json lists for users, so they stay imports. Any other
// is bundled, which leaves out its sources, its maps and all that Saywhen does not call.
import { cpSync, existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { readIfPresent, root } from "./project.mjs";

const { dependencies, peerDependencies } = JSON.parse(readIfPresent("package.json"));
const IMPORTED = new Set([...Object.keys({ ...dependencies, ...peerDependencies }), "pdfjs-dist"]);

/**
 * A bundled package may have a version of its own of one that is installed, and must keep it.
 * @param {string} name
 * @param {string} importer
 */
function getsInstalledCopy(name, importer) {
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  return folders.find((folder) => existsSync(join(folder, name))) === join(root, "node_modules");
}

/**
 * Puts the licence of each package that went into a bundle into the folder `licenses` of `output`.
 * @param {import("esbuild").BuildResult} bundle
 * @param {string} output
 */
export function copyLicences({ metafile }, output) {
  const files = Object.keys(metafile?.inputs ?? {});
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  for (const folder of folders) {
    const name = folder.replaceAll("node_modules/", "");
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    // Some name their licence only there.
    for (const file of texts.length > 0 ? texts : ["package.json"]) {
      cpSync(join(root, folder, file), join(root, output, "licenses", name, file), { recursive: true });
    }
  }
}

/** @type {import("esbuild").Plugin} */
export const bundledPackages = {
  name: "bundled-packages",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onResolve({ filter: /^[@a-z]/ }, ({ path, importer }) => {
      const name = path.split("/", path.startsWith("@") ? 2 : 1).join("/");
      return IMPORTED.has(name) && getsInstalledCopy(name, importer) ? { external: true } : undefined;
    });
    build.onEnd((bundle) => copyLicences(bundle, "dist"));
  },
};
