import { afterEach, expect, test, vi } from "vitest";
import type { RunStream } from "../../lib/agent/agent.ts";
import { streamResponse } from "../../lib/http/run-response.ts";

afterEach(() => void vi.useRealTimers());

function respond(next: RunStream["next"]) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const run = { runId: "run", next: vi.fn(next), close: vi.fn(), message: vi.fn() };
  return { run, reader: streamResponse(run, new Request("http://localhost/")).body!.getReader() };
}

test("a silent stream gets a comment in every 15 s, and no timer outlives it", async () => {
  const { run, reader } = respond(() => new Promise(() => {}));
  for (let comments = 0; comments < 3; comments++) {
    const read = reader.read();
    await vi.advanceTimersByTimeAsync(15_000);
    expect(String((await read).value)).toMatch(/^:.*\n\n$/);
  }
  await reader.cancel();
  expect([vi.getTimerCount(), run.close.mock.calls.length]).toEqual([0, 1]);
});

test("for a client that does not read, nothing is taken from the log", async () => {
  const { run, reader } = respond(async () => [{ type: "text-delta", id: "a", delta: "word" }]);
  await reader.read();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(run.next).toHaveBeenCalledTimes(1);
  await reader.cancel();
});
