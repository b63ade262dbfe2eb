import { expect, test } from "vitest";
import { pace } from "../../lib/client/chat/pace.ts";
import type { ChatChunk } from "../../lib/protocol/messages.ts";

const delta = (id: string, delta: string): ChatChunk => ({ type: "text-delta", id, delta });

test("the first delta goes out at once, those close behind it are joined, and order is kept", async () => {
  const end: ChatChunk = { type: "text-end", id: "a" };
  const source = new ReadableStream<ChatChunk>({
    start(controller) {
      for (const chunk of [delta("a", "1"), delta("a", "2"), delta("a", "3"), delta("b", "x"), end, delta("b", "y")]) {
        controller.enqueue(chunk);
      }
      controller.close();
    },
  });
  const chunks = [];
  for await (const chunk of source.pipeThrough(pace())) chunks.push(chunk);
  expect(chunks).toEqual([delta("a", "1"), delta("a", "23"), delta("b", "x"), end, delta("b", "y")]);
});

test("a delta that is held goes out when the stream falls silent", async () => {
  const { readable, writable } = pace();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  void writer.write(delta("a", "1"));
  void writer.write(delta("a", "2"));
  expect((await reader.read()).value).toEqual(delta("a", "1"));
  expect((await reader.read()).value).toEqual(delta("a", "2"));
});
