// A test may not fill a disk, so what the file system says of its free space is replaced, or too much is asked of it.
import { statfs } from "node:fs/promises";
import { afterEach, expect, test, vi } from "vitest";
import { openChats } from "../../lib/chats/open-chats.ts";
import { serverRoomProbe } from "../../lib/db/disk-room.ts";
import { DISK_FULL } from "../../lib/db/errors.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { tripChat } from "../chats/samples.ts";
import { forTest } from "../faults/support.ts";
import { endingOf, useRig } from "../support/agent-rig.ts";
import { openTestDatabase } from "../support/database.ts";
import { count } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";

vi.mock("node:fs/promises", { spy: true });
const leaveFree = (bytes: number) => vi.mocked(statfs).mockResolvedValue({ blocks: 1, bsize: 1, bavail: bytes });
function makeRoom() {
  vi.mocked(statfs).mockReset();
  vi.restoreAllMocks();
}
afterEach(makeRoom);

const rig = useRig("embedded");
const REFUSAL = { code: "unavailable", message: DISK_FULL };

test("a message and an import are refused with the cause, and both work once there is room", async () => {
  const chats = await forTest(openChats({ database: rig.database, providers: async () => [], onError() {} }));
  const importing = () =>
    chats.import(LOCAL_USER, new Blob([JSON.stringify([tripChat()])]).stream(), new AbortController().signal);
  const chat = await rig.ownChat({}, undefined);
  leaveFree(1_000_000);
  // The database's own thread sees the real disk.
  const { prepared } = rig.database;
  vi.spyOn(rig.database, "prepared").mockImplementation((statement, parameters, roomFor) =>
    prepared(statement, parameters, roomFor && 2 ** 60),
  );
  await expect(chat.begin()).rejects.toMatchObject(REFUSAL);
  await expect(importing()).rejects.toMatchObject(REFUSAL);
  expect(chat.script.requests).toEqual([]);
  expect(await prepared("select id from chats where id = $1", [chat.id])).toEqual([]);
  makeRoom();
  await chat.goesOn();
  expect(await (await importing()).text()).toContain('"added":1');
});

test("an answer that can no longer be stored ends with the cause, long before its lease would", async () => {
  const chat = await rig.ownChat({ SAYWHEN_LEASE_SECONDS: "3000" }, undefined, count());
  const reader = await chat.begin();
  await reader.sees("3 ");
  leaveFree(0);
  vi.spyOn(rig.database, "prepared").mockRejectedValue(Object.assign(new Error("could not extend"), { code: "53100" }));
  await Promise.all([chat.script.requests[0]!.closed, reader.finished]);
  const { metadata } = reader.message!;
  expect([endingOf(metadata!), metadata!.error]).toEqual(["failed: lost", DISK_FULL]);
});

test.runIf(hasPostgres)("asking a server for room makes it write a file", async () => {
  const { prepared } = await forTest(openTestDatabase("server"));
  let plan = "";
  await serverRoomProbe(async (statement, parameters) => {
    plan = (await prepared(`explain (analyze, buffers) ${statement}`, parameters)).join();
    return [];
  })();
  expect(plan).toMatch(/temp.* written=[1-9]/);
});
