// Draws public/icons from app/icon.svg. Run it after changing that: node scripts/icons.mjs
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { root } from "./project.mjs";

const icon = readFileSync(join(root, "app/icon.svg"), "utf8");
const TILE = /<rect [^>]*fill="(#\w+)"\/>/;
const mark = icon.replace(TILE, "");
const background = TILE.exec(icon)?.[1];

/** @param {string} svg @param {number} size */
const draw = (svg, size) => sharp(Buffer.from(svg), { density: 1200 }).resize(size);

const pictures = {
  192: draw(icon, 192),
  512: draw(icon, 512),
  // Systems cut these two to their own shape. Android may keep only a circle, so its mark has a wider margin.
  apple: draw(mark, 180).flatten({ background }),
  maskable: draw(mark.replace("0 0 32 32", "-4 -4 40 40"), 512).flatten({ background }),
  // Android's status bar shows only its outline.
  badge: draw(mark.replace("0 0 32 32", "4 5 24 24"), 96),
};

mkdirSync(join(root, "public/icons"), { recursive: true });
for (const [name, picture] of Object.entries(pictures))
  await picture.png({ palette: true }).toFile(join(root, `public/icons/${name}.png`));
