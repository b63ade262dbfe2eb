import { isRefusal, type Refusal } from "../../../protocol/errors.ts";
import type { Reading } from "../reading.ts";
import { readDocument } from "./read-document.ts";

/** An error loses its class on the way out of a thread, so a refusal is returned. */
export type DocumentReply = Reading | Pick<Refusal, "code" | "message"> | undefined;

export default function read({ name, data }: { name: string; data: Uint8Array }): Promise<DocumentReply> {
  return readDocument(name, data).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    return { code: error.code, message: error.message };
  });
}
