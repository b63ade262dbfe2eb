const LONGEST_SIDE = 2048;
/** The strictest provider takes 5 MB of base64. */
const LARGEST_BYTES = 3_500_000;
const READ_BY_MODELS = /^(.PNG|ÿØÿ|GIF8|RIFF.{4}WEBP)/s;

/** An image that is too large, or in a format that only the browser reads, is drawn again. Other files stay as they are. */
export async function shrinkImage(file: File): Promise<File> {
  // The browser goes by the bytes, not the declared type, and turns a photo upright.
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return file;
  try {
    const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
    const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
    if (scale === 1 && file.size <= LARGEST_BYTES && READ_BY_MODELS.test(start)) return file;

    const canvas = document.createElement("canvas");
    canvas.width = Math.max(1, Math.round(bitmap.width * scale));
    canvas.height = Math.max(1, Math.round(bitmap.height * scale));
    const context = canvas.getContext("2d");
    if (!context) return file;
    // JPEG would make what is transparent black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.88));
    return blob ? new File([blob], `${file.name.replace(/\.\w+$/, "")}.jpg`, { type: blob.type }) : file;
  } finally {
    bitmap.close();
  }
}
