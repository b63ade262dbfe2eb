/** `undefined` for a broken one. Not through `fetch`, which takes seconds over a large data URL. */
export default function bytesOfDataUrl(url: string): Uint8Array | undefined {
  const comma = url.indexOf(",");
  if (comma < 0) return undefined;
  const body = Buffer.from(url.slice(comma + 1))
    .toString("latin1")
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (!/;\s*base64\s*$/i.test(url.slice(0, comma))) return Buffer.from(body, "latin1");
  return /[^\w+/=\s-]/.test(body) ? undefined : Buffer.from(body, "base64");
}
