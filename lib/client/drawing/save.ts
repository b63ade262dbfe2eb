import type { Picture } from "./job.ts";

export type PictureFormat = "svg" | "png";

/** Safari's largest canvas. */
const MOST_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;
const MARGIN = 16;

/** On white, since a viewer may put anything behind what is transparent. */
function onPaper({ svg, width: inner, height: innerHeight }: Picture): { blob: Blob; width: number; height: number } {
  const [width, height] = [inner + 2 * MARGIN, innerHeight + 2 * MARGIN];
  const text =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">` +
    `<rect width="100%" height="100%" fill="#fff"/><g transform="translate(${MARGIN} ${MARGIN})">${svg}</g></svg>`;
  return { blob: new Blob([text], { type: "image/svg+xml" }), width, height };
}

async function toPng({ blob, width, height }: ReturnType<typeof onPaper>): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function savePicture(picture: Picture, name: string, format: PictureFormat): Promise<void> {
  const paper = onPaper(picture);
  const href = URL.createObjectURL(format === "png" ? await toPng(paper) : paper.blob);
  Object.assign(document.createElement("a"), { href, download: `${name.slice(0, 80)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
