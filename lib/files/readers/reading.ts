import { Refusal } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";

/** What a reader found out about a file, and made of it for the model. */
export type Reading = Pick<FileRef, "kind" | "mediaType" | "warning" | "pictures"> & {
  /** Of a text file. */
  encoding?: string;
  /** A document's text. */
  extracted?: string;
  /** The bytes of each of `pictures`. */
  rendered?: Uint8Array[];
};

/** `why` goes on from the file's name, and says what to do. */
export const unusable = (name: string, why: string): Refusal => new Refusal("malformed", `“${name}” ${why}`);

export const tooHeavy = (name: string): Refusal =>
  unusable(name, "takes too much time or memory to read. Attach only the part that you need.");

/** A file that is kept as it is, and not read. */
export const keptAsBytes = (warning?: string): Reading => ({
  kind: "binary",
  mediaType: "application/octet-stream",
  warning,
});

/** A zip archive, or the container of Office's old formats. Either may hold a document. */
export const isContainer = (data: Uint8Array): boolean =>
  /^(504b0304|504b0506|d0cf11e0)/.test(Buffer.from(data.subarray(0, 4)).toString("hex"));
