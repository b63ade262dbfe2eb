// A script reads files without `await`. So its thread asks for one, and sleeps until the main thread has fetched it.
import { buffer } from "node:stream/consumers";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { messageOf } from "../../protocol/errors.ts";
import type { ChatFiles, FileRef } from "../../protocol/files.ts";
import { cleanName } from "../../util/file-names.ts";

/** `megabytes` holds for each file that is read, and for all that are written together. */
export const FILE_LIMITS = { megabytes: 32, writes: 100 };

export type FileLine = { port: MessagePort; bell: Int32Array };

export type ListedFile = Pick<FileRef, "name" | "size" | "mediaType">;

type Answers = { list: ListedFile[]; read: string; bytes: Uint8Array };
type Question = { want: keyof Answers; name?: string };

async function answer(files: ChatFiles, { want, name }: Question): Promise<Answers[keyof Answers]> {
  const all = await files.list();
  if (want === "list") return all.map(({ name, size, mediaType }) => ({ name, size, mediaType }));
  const file = all.find((candidate) => cleanName(candidate.name) === name);
  if (!file) {
    throw new Error(
      `This chat has no file named "${name}". It has: ${all.map(({ name }) => name).join(", ") || "none"}.`,
    );
  }
  if (file.size > FILE_LIMITS.megabytes * 2 ** 20) {
    throw new Error(`${name} is over ${FILE_LIMITS.megabytes} MB, which is more than a script can read.`);
  }
  if (want === "bytes") {
    const pieces = await files.bytes(file.name);
    if (pieces) return buffer(pieces);
  }
  const content = await files.read(file.name);
  if (content?.kind === "text") return content.text;
  throw new Error(`${name} is not text. Use files.bytes.`);
}

/** On the main thread. `line` goes to the script's thread. */
export function serveFiles(files: ChatFiles): { line: FileLine; close(): void } {
  const { port1: ours, port2: port } = new MessageChannel();
  const bell = new Int32Array(new SharedArrayBuffer(4));
  ours.on("message", async (question: Question) => {
    ours.postMessage(
      await answer(files, question).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      ),
    );
    Atomics.store(bell, 0, 1);
    Atomics.notify(bell, 0);
  });
  return { line: { port, bell }, close: () => ours.close() };
}

/** On the script's thread. */
export function askFor<Want extends keyof Answers>({ port, bell }: FileLine, want: Want, name?: string): Answers[Want] {
  Atomics.store(bell, 0, 0);
  port.postMessage({ want, name } satisfies Question);
  while (Atomics.load(bell, 0) === 0) Atomics.wait(bell, 0, 0);
  const reply: { value: Answers[Want] } | { error: string } = receiveMessageOnPort(port)?.message;
  if ("error" in reply) throw new Error(reply.error);
  return reply.value;
}
