// The `files` that a script sees. What it writes stays in its thread until it has completed.
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import type { FileWrite } from "../../protocol/files.ts";
import { cleanName } from "../../util/file-names.ts";
import { askFor, FILE_LIMITS, type FileLine, type ListedFile } from "./script-files.ts";

/** Runs inside QuickJS. Text crosses as JSON or in pieces, since a plain string would end at its first NUL. */
const INSTALL = `(list, read, bytes, write) => {
  const { parse, stringify } = JSON;
  function named(name) {
    if (typeof name !== "string" || !name.trim()) throw new TypeError("A file's name must be a string.");
    return name;
  }
  const joined = (pieces) => (pieces.length === 1 ? pieces[0] : pieces.join("\\0"));
  function packed(content) {
    if (typeof content === "string") return stringify(content);
    if (content instanceof ArrayBuffer) return content;
    if (ArrayBuffer.isView(content)) return content.buffer.slice(content.byteOffset, content.byteOffset + content.byteLength);
    throw new TypeError("files.write takes a string or a Uint8Array. For JSON, use JSON.stringify.");
  }
  globalThis.files = {
    list: () => parse(list()),
    read: (name) => joined(read(named(name))),
    bytes: (name) => new Uint8Array(bytes(named(name))),
    write: (name, content) => write(named(name), packed(content)),
  };
}`;

/** Returns the function that gives the script's writes. */
export function installFiles(context: QuickJSContext, line: FileLine): () => FileWrite[] {
  const written = new Map<string, FileWrite & { size: number }>();
  const nameIn = (handle: QuickJSHandle): string => cleanName(context.getString(handle));
  const asJson = (value: unknown): QuickJSHandle => context.newString(JSON.stringify(value));

  function list(): QuickJSHandle {
    const own = [...written.values()].map(({ name, size, content }): ListedFile => {
      return { name, size, mediaType: typeof content === "string" ? "text/plain" : "application/octet-stream" };
    });
    return asJson([...askFor(line, "list").filter(({ name }) => !written.has(cleanName(name))), ...own]);
  }

  function read(handle: QuickJSHandle): QuickJSHandle {
    const name = nameIn(handle);
    const content = written.get(name)?.content ?? askFor(line, "read", name);
    const text = typeof content === "string" ? content : new TextDecoder().decode(content);
    const pieces = context.newArray();
    for (const [at, piece] of text.split("\0").entries()) {
      context.newString(piece).consume((string) => context.setProp(pieces, at, string));
    }
    return pieces;
  }

  function bytes(handle: QuickJSHandle): QuickJSHandle {
    const name = nameIn(handle);
    return context.newArrayBuffer(
      new Uint8Array(Buffer.from(written.get(name)?.content ?? askFor(line, "bytes", name))).buffer,
    );
  }

  function write(handle: QuickJSHandle, packed: QuickJSHandle): void {
    const name = nameIn(handle);
    const content: string | Uint8Array =
      context.typeof(packed) === "string"
        ? JSON.parse(context.getString(packed))
        : context.getArrayBuffer(packed).consume(({ value }) => value.slice());
    const size = Buffer.byteLength(content);
    const others = [...written.values()].filter((file) => file.name !== name);
    const total = others.reduce((sum, file) => sum + file.size, size);
    if (others.length >= FILE_LIMITS.writes || total > FILE_LIMITS.megabytes * 2 ** 20) {
      throw new Error(`A script can write ${FILE_LIMITS.writes} files and ${FILE_LIMITS.megabytes} MB at most.`);
    }
    written.set(name, { name, content, size });
  }

  const functions = [list, read, bytes, write].map((host) => context.newFunction(host.name, host));
  context.callFunction(context.evalCode(INSTALL, "files.js").unwrap(), context.undefined, functions).unwrap();
  return () => [...written.values()].map(({ name, content }) => ({ name, content }));
}
