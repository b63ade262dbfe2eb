import { setImmediate as settled } from "node:timers/promises";
import { expect, test } from "vitest";
import { OverLimit, runInTurn } from "../../lib/workers/pool.ts";
import { takingTurns } from "../../lib/workers/turns.ts";

/** Jobs that run until they are told to finish. A job's name begins with its person's letter. */
function openLine() {
  const takeTurn = takingTurns(4);
  const running = new Map<string, () => void>();
  const started: string[] = [];
  function add(name: string, priority = "tool", signal = new AbortController().signal) {
    return takeTurn({ userId: name[0], priority, signal }, async () => {
      started.push(name);
      await new Promise((finish) => running.set(name, finish));
    });
  }
  async function finish(name: string) {
    await settled();
    running.get(name)!();
    await settled();
  }
  return { add, finish, started };
}

test("one person's twenty scripts leave room for another's script, and for anyone's upload", async () => {
  const { add, finish, started } = openLine();
  for (let n = 1; n <= 20; n++) add(`a${n}`);
  add("b1");
  add("c1");
  add("a-upload", "upload");
  add("d-upload", "upload");
  await finish("a-upload");
  expect(started).toEqual(["a1", "a2", "b1", "a-upload", "d-upload"]);
});

test("people take turns, however long their queues are", async () => {
  const { add, finish, started } = openLine();
  for (const name of ["a1", "a2", "b1", "a3", "a4", "b2", "b3", "c1"]) add(name);
  for (const name of ["a1", "a2", "b1", "a3", "b2"]) await finish(name);
  expect(started).toEqual(["a1", "a2", "b1", "a3", "b2", "c1", "a4", "b3"]);
});

test("background work waits until nothing else runs", async () => {
  const { add, finish, started } = openLine();
  add("a1");
  add("b-index", "background");
  add("c1");
  await finish("a1");
  expect(started).toEqual(["a1", "c1"]);
  await finish("c1");
  expect(started.at(-1)).toBe("b-index");
});

test("a job that is stopped while it waits never starts", async () => {
  const { add, finish, started } = openLine();
  const stop = new AbortController();
  add("a1");
  add("a2");
  const waiting = add("a3", "tool", stop.signal);
  add("a4");
  stop.abort(new Error("Stopped"));
  await expect(waiting).rejects.toThrow("Stopped");
  await finish("a1");
  expect(started).toEqual(["a1", "a2", "a4"]);
});

test("a job's time counts from its turn", async () => {
  const job = { userId: "a", priority: "tool", signal: new AbortController().signal } as const;
  const endless = (signal) => new Promise((_, reject) => signal.addEventListener("abort", reject));
  const ahead = Array.from({ length: 8 }, () => runInTurn({ ...job, seconds: 0.05 }, endless).catch((error) => error));
  expect(await runInTurn({ ...job, seconds: 0.01 }, async (signal) => signal.aborted)).toBe(false);
  for (const error of await Promise.all(ahead)) expect(error).toBeInstanceOf(OverLimit);
});
