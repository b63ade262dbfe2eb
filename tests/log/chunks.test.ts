// The stream and the transcript are made by different code, and the AI SDK's own reader judges whether they agree.
import { readUIMessageStream } from "ai";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Cursor, chunksSince, cursorAtEnd, cursorAtStart } from "../../lib/log/chunks.ts";
import type { Run } from "../../lib/log/run.ts";
import { toAnswer } from "../../lib/log/transcript.ts";
import type { ChatChunk, ChatMessage } from "../../lib/protocol/messages.ts";
import { append, ended, play, played, runOf, SEEDED, STEP, STEP_END, said, scripts, write } from "./runs.ts";

const asSent = <T>(value: T): T => JSON.parse(JSON.stringify(value));

function toTheEnd(run: Run, cursor: Cursor) {
  const batches: ChatChunk[][] = [];
  do batches.push(asSent(chunksSince(run, cursor)));
  while (!cursor.isClosed);
  return batches;
}

async function messageFrom(chunks: ChatChunk[], message?: ChatMessage) {
  const stream = ReadableStream.from(chunks);
  const errors: string[] = [];
  let last: ChatMessage | undefined;
  for await (last of readUIMessageStream({ stream, message, onError: (error) => errors.push(error.message) }));
  expect(errors).toEqual(chunks.flatMap((chunk) => (chunk.type === "error" ? [chunk.errorText] : [])));
  // No chunk takes back a request for approval, so this reader keeps a trace of one that was never answered.
  for (const part of last?.parts ?? []) {
    if (part.type === "dynamic-tool" && part.approval?.approved === undefined) delete part.approval;
  }
  return asSent(last);
}

test("a reader ends up with the transcript, at whichever moments it looks", async () => {
  const property = fc.asyncProperty(scripts, fc.infiniteStream(fc.boolean()), async (script, looks) => {
    const [cursor, chunks] = [cursorAtStart(), [] as ChatChunk[]];
    let last: Run | undefined;
    for (last of play(script)) {
      if (last.status === "running" && looks.next().value) chunks.push(...asSent(chunksSince(last, cursor)));
    }
    chunks.push(...toTheEnd(last!, cursor).flat());
    expect(await messageFrom(chunks)).toEqual(asSent(toAnswer(last!)));
  });
  await fc.assert(property, SEEDED);
});

test("so does one who loaded a blocked run, and reads on from there", async () => {
  let resumed = 0;
  const property = fc.asyncProperty(scripts, async (script) => {
    let loaded: { message: ChatMessage; cursor: Cursor } | undefined;
    for (const run of play(script)) {
      if (run.status === "blocked") loaded ??= { message: asSent(toAnswer(run)), cursor: cursorAtEnd(run) };
    }
    if (!loaded) return;
    resumed++;
    const run = played(script);
    expect(await messageFrom(toTheEnd(run, loaded.cursor).flat(), loaded.message)).toEqual(asSent(toAnswer(run)));
  });
  await fc.assert(property, SEEDED);
  expect(resumed).toBeGreaterThan(10);
});

test("a reader who is far behind gets a little at a time, and no half of a character", () => {
  const text = `a${"😀".repeat(100_000)}`;
  const batches = toTheEnd(runOf("r", STEP, said(text), STEP_END, ended()), cursorAtStart());
  const pieces = batches.map((batch) =>
    batch.map((chunk) => (chunk.type === "text-delta" ? chunk.delta : "")).join(""),
  );
  expect(pieces.join("")).toBe(text);
  expect(pieces.filter((piece) => piece.length > 32_000 || !piece.isWellFormed())).toEqual([]);
});

test("text that turns out to be reasoning is taken back from a reader who had it", async () => {
  const [run, cursor] = [runOf("r", STEP), cursorAtStart()];
  write(run, "p", "text", "Let me think.");
  const early = chunksSince(run, cursor);
  append(
    run,
    { type: "part.written", id: "p", kind: "reasoning", text: "Let me think." },
    said("Yes.", "q"),
    STEP_END,
    ended(),
  );
  expect(await messageFrom([...early, ...toTheEnd(run, cursor).flat()])).toEqual(asSent(toAnswer(run)));
});
