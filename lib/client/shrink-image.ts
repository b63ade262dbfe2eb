const READ_BY_SERVER = /^(.PNG|ÿØÿ|GIF8|RIFF.{4}WEBP|.{4}ftypavi)/s;

/**
 * The server fits an image for the model, and keeps the original. Only one that it would refuse, for its size or for a
 * format such as HEIC or BMP, is drawn again here as a JPEG. Other files stay as they are.
 */
export async function shrinkImage(file: File, largestBytes: number): Promise<File> {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (file.size <= largestBytes && READ_BY_SERVER.test(start)) return file;
  // The browser goes by the bytes, not the declared type, and turns a photo upright.
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return file;
  try {
    const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
    const context = canvas.getContext("2d");
    if (!context) return file;
    // JPEG would make what is transparent black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(bitmap, 0, 0);
    const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.88));
    return blob ? new File([blob], `${file.name.replace(/\.\w+$/, "")}.jpg`, { type: blob.type }) : file;
  } finally {
    bitmap.close();
  }
}
