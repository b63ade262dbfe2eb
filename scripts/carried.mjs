// Next.js and PDF.js find their own files by path, so they cannot be bundled, and as dependencies they would add 350 MB
// to an install. The build carries a copy of what runs, in a `node_modules` folder beside the code that imports it.
// The checkout runs on these copies too, so the tests show that nothing is missing from them.
import { cpSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { root } from "./project.mjs";

/** Source maps, types, and the builds for development and for React's experimental channel. */
const NEVER_RUN = /\.(map|d\.[cm]?ts|dev\.js|development\.js)$|-experimental\b/;

/**
 * @param {string} folder
 * @param {Record<string, string[]>} packages Each package's name, and the folders in it to leave out.
 */
function carry(folder, packages) {
  for (const [name, leftOut] of Object.entries(packages)) {
    const from = join(root, "node_modules", name);
    /** @param {string} source */
    const filter = (source) => {
      const path = relative(from, source).replaceAll(sep, "/");
      return !NEVER_RUN.test(path) && !leftOut.includes(path);
    };
    cpSync(from, join(root, folder, "node_modules", name), { recursive: true, dereference: true, filter });
  }
}

/** Without its compiler and the other packages that only build. Not in `.next` itself, where `npm run dev` would find it. */
export const carryNext = () =>
  carry(".next/server", {
    next: ["dist/docs", "dist/esm", "dist/bundle-analyzer"],
    "@next/env": [],
    "@swc/helpers": ["src"],
    "client-only": [],
    "styled-jsx": [],
  });

/** Node runs `legacy/build`. The rest is for browsers. */
export const carryPdfJs = () =>
  carry("dist", {
    "pdfjs-dist": ["build", "web", "image_decoders", "types", "legacy/web", "legacy/image_decoders"],
  });
