// An image as a model should see it: upright, legible, on a background, and small. sharp works on threads of its own.
import sharp, { type Raw, type Region } from "sharp";
import { type Reading, unusable } from "./reading.ts";

/** Room for a phone's 108 megapixels. */
const MOST_MEGAPIXELS = 120;
/** Anthropic takes no more when a request has over twenty images. */
const LONGEST_SIDE = 2000;
/** Every request of the chat carries its pictures again. */
const SMALL_BYTES = 500_000;
/** A large image that is this many times as long as it is wide would be illegible in one piece. */
const LONG_RATIO = 2.5;
/** The overlap keeps whole a line of text that a cut goes through. */
const TILE = { side: 1568, overlap: 68, most: 12 };
const TILE_STEP = TILE.side - TILE.overlap;

type Size = { width: number; height: number };

function scaleFor({ width, height }: Size): number {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  if (long <= LONGEST_SIDE || long < short * LONG_RATIO) return Math.min(1, LONGEST_SIDE / long);
  return Math.min(1, TILE.side / short, (TILE.most * TILE_STEP + TILE.overlap) / long);
}

function tilesOf({ width, height }: Size): Region[] {
  const long = Math.max(width, height);
  if (long <= LONGEST_SIDE) return [{ left: 0, top: 0, width, height }];
  return Array.from({ length: Math.ceil((long - TILE.overlap) / TILE_STEP) }, (_, index) => {
    const from = index * TILE_STEP;
    const length = Math.min(TILE.side, long - from);
    return height > width
      ? { left: 0, top: from, width, height: length }
      : { left: from, top: 0, width: length, height };
  });
}

/** Providers fill transparency with white or with black, and either can hide a logo. `undefined`: there is none. */
async function backgroundFor(pixels: Buffer, raw: Raw): Promise<string | undefined> {
  if (raw.channels < 4) return undefined;
  const sample = await sharp(pixels, { raw }).resize(128, 128, { fit: "fill" }).raw().toBuffer();
  let visible = 0;
  let light = 0;
  for (let at = 0; at < sample.length; at += 4) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = sample.subarray(at, at + 4);
    visible += alpha;
    if (0.3 * red + 0.6 * green + 0.1 * blue > 200) light += alpha;
  }
  if (visible === (sample.length / 4) * 255) return undefined;
  // Both white and black show on this grey.
  return light > visible / 50 ? "#666" : "#fff";
}

type Image = { name: string; data: Uint8Array; mediaType: string };

/** The signal is heeded between steps: sharp can end one only at its time limit. */
export async function readImage(
  { name, data, mediaType }: Image,
  seconds: number,
  signal: AbortSignal,
): Promise<Reading> {
  const damaged = (): never => {
    throw unusable(name, "is an image that is damaged or cut off. Download or save it again.");
  };
  // Cameras write many a JPEG that decoders warn of and everything shows.
  const image = sharp(data, { failOn: "error", limitInputPixels: false, autoOrient: true }).timeout({ seconds });
  const { autoOrient: size, orientation = 1, pages = 1, space } = await image.metadata().catch(damaged);
  if (size.width * size.height > MOST_MEGAPIXELS * 1e6) {
    const limit = `The limit is ${MOST_MEGAPIXELS} megapixels. Save a smaller copy.`;
    throw unusable(name, `is too large an image, at ${size.width} × ${size.height} pixels. ${limit}`);
  }
  const scale = scaleFor(size);
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  // Decoding all of it also finds one that is cut off, which providers would refuse in every later turn.
  const { data: pixels, info } = await image
    .resize(scaled(size.width), scaled(size.height), { fit: "fill" })
    .toColourspace("srgb")
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch(damaged);
  const raw = { width: info.width, height: info.height, channels: info.channels };
  const tiles = tilesOf(raw);
  const background = await backgroundFor(pixels, raw);

  const isPlain = orientation === 1 && pages === 1 && space !== "cmyk" && mediaType !== "image/avif" && !background;
  if (isPlain && scale === 1 && tiles.length === 1 && data.length <= SMALL_BYTES) return { kind: "image", mediaType };

  const format = mediaType === "image/png" && data.length <= SMALL_BYTES && scale === 1 ? "png" : "jpeg";
  const rendered: Uint8Array[] = [];
  for (const tile of tiles) {
    signal.throwIfAborted();
    const picture = sharp(pixels, { raw }).extract(tile).flatten({ background });
    rendered.push(await picture.toFormat(format).toBuffer());
  }
  const bytes = rendered.reduce((sum, picture) => sum + picture.length, 0);
  const warning =
    (pages > 1 && "It is animated, and only its first frame can be seen.") ||
    (tiles.length === TILE.most &&
      scale < 0.6 &&
      "It is so long that it had to be shrunk. Small text may be illegible.") ||
    undefined;
  return {
    kind: "image",
    mediaType,
    rendered,
    pictures: { count: tiles.length, bytes, mediaType: `image/${format}` },
    warning,
  };
}
