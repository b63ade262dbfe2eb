import { randomBytes } from "node:crypto";
import { crc32 } from "node:zlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { claimOf, newFile } from "../../lib/files/new-file.ts";
import { filesIn, toHistory } from "../../lib/log/history.ts";
import { foldRun } from "../../lib/log/run.ts";

const plain = (width: number, height: number, background = "#39c") =>
  sharp({ create: { width, height, channels: 4, background } });
const fileOf = async (image) => newFile("sample", await image.toBuffer(), claimOf("ada"));
const sizesOf = ({ rendered }) =>
  Promise.all(
    rendered.map(async (bytes) =>
      sharp(bytes)
        .metadata()
        .then(({ width, height }) => [width, height]),
    ),
  );

test("a small, upright, opaque image goes as it is, whatever its name", async () => {
  const file = await fileOf(plain(40, 20).png());
  expect([file.kind, file.mediaType, file.pictures]).toEqual(["image", "image/png", undefined]);
});

test("a photo is turned upright and shrunk, and the original is kept", async () => {
  const photo = await plain(3000, 1500).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const file = await newFile("photo.jpg", photo, claimOf("ada"));
  expect(await sizesOf(file)).toEqual([[1000, 2000]]);
  expect(file.data).toBe(photo);
});

test("a long screenshot is cut into tiles at its own width", async () => {
  expect(await sizesOf(await fileOf(plain(1170, 14_000).png()))).toEqual([...Array(9).fill([1170, 1568]), [1170, 500]]);
});

test.each([
  ["white", 255, 102],
  ["black", 0, 255],
])("a %s logo on transparency gets a background that shows it", async (colour, logo, background) => {
  const file = await fileOf(plain(20, 20, colour).extend({ right: 20, background: "#0000" }).png());
  const pixels = await sharp(file.rendered[0]).raw().toBuffer();
  expect([pixels[0], pixels.at(-1)]).toEqual([logo, background]);
});

test("a heavy image is sent lighter", async () => {
  const file = await fileOf(sharp(randomBytes(600 * 600 * 3), { raw: { width: 600, height: 600, channels: 3 } }).png());
  expect(file.pictures.bytes).toBeLessThan(file.size / 3);
});

test("an image of too many pixels is refused by its header alone", async () => {
  const png = await plain(1, 1).png().toBuffer();
  for (const at of [16, 20]) png.writeUInt32BE(30_000, at);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  await expect(newFile("huge.png", png, claimOf("ada"))).rejects.toThrow(/30000 × 30000 pixels.*120 megapixels/);
});

const image = (n: number, size = 1000) => ({
  id: `${n}`,
  name: `${n}.png`,
  kind: "image",
  mediaType: "image/png",
  size,
});
const turnOf = (files) =>
  foldRun("run", [
    { type: "run.started", at: 0, message: { id: "m", parts: files.map((file) => ({ type: "file", file })) } },
  ]);
const sentOf = (runs) => filesIn(runs.map((run) => ({ run, from: 0 }))).map(({ file }) => Number(file.id));

test("old images leave a request in batches, so that its start seldom changes", () => {
  const runs = Array.from({ length: 60 }, (_, n) => turnOf([image(n)]));
  const requests = runs.map((_, n) => sentOf(runs.slice(0, n + 1)));
  expect([...new Set(requests.map((sent) => sent[0]))]).toEqual([0, 16, 32]);
  expect(Math.max(...requests.map((sent) => sent.length))).toBe(30);
  expect(requests.every((sent, n) => sent.at(-1) === n)).toBe(true);
});

test("the model reads images in order and by name, and is told which are left out", () => {
  const runs = [turnOf([image(1, 6e6)]), turnOf([image(2, 4e6), image(3, 2e6)])];
  const files = new Map(
    sentOf(runs).map((n) => [`${n}`, { kind: "image", mediaType: "image/png", pictures: [`p${n}`] }]),
  );
  const [first, , second] = toHistory(runs, { files });
  expect(first.content).toEqual([{ type: "text", text: expect.stringMatching(/"1.png" is left out/) }]);
  expect(second.content.map((part) => part.text ?? part.data.data)).toEqual([
    '[Image "2.png"]\n',
    "p2",
    '[Image "3.png"]\n',
    "p3",
  ]);
});
