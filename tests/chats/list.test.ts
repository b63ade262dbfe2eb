import { randomUUID as newId } from "node:crypto";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { loadChat, settleTitle } from "../../lib/db/chat-rows.ts";
import { chats } from "../../lib/db/schema/chats.ts";
import { ListQuery } from "../../lib/protocol/chat-requests.ts";
import { DATABASES } from "../support/database.ts";
import { answer, COMPLETED, STEP, useChats } from "./support.ts";

describe.each(DATABASES)("the list of chats (%s)", (kind) => {
  const world = useChats(kind);

  test("pages hold each chat once, pinned first, also when all have one time", async () => {
    const user = newId();
    const ids = Array.from({ length: 60 }, (_, number) => `${user}_${String(number).padStart(2, "0")}`);
    for (const id of ids) await world.turn(user, id, "Hi", answer("Hello"));
    await world.database.orm
      .update(chats)
      .set({ updatedAt: new Date(1_700_000_000_123) })
      .where(eq(chats.userId, user));
    await world.chats.change(user, ids[0]!, { pinned: true });

    const first = await world.chats.list(user);
    const second = await world.chats.list(user, { cursor: first.cursor });
    expect([first.chats.length, second.cursor]).toEqual([50, undefined]);
    expect([...first.chats, ...second.chats].map(({ id }) => id)).toEqual([ids[0], ...ids.slice(1).reverse()]);
    expect((await world.chats.list(newId())).chats).toEqual([]);
  });

  test("a cursor is taken back also for the latest date that an import can bring", async () => {
    const user = newId();
    for (let count = 0; count < 51; count++) await world.turn(user, newId(), "Hi", answer("Hello"));
    await world.database.orm
      .update(chats)
      .set({ updatedAt: new Date("9999-12-31") })
      .where(eq(chats.userId, user));
    const { cursor } = ListQuery.parse(await world.chats.list(user));
    expect((await world.chats.list(user, { cursor })).chats).toHaveLength(1);
  });

  test("it marks a chat while it runs or waits", async () => {
    const user = newId();
    const active = async () => (await world.chats.list(user)).chats[0]!.active;
    const stored = await world.turn(user, newId(), "Hi", [STEP]);
    expect(await active()).toEqual({ runId: stored.run.id, status: "running" });
    await world.append(stored, [{ type: "run.blocked" }]);
    expect(await active()).toMatchObject({ status: "blocked" });
    await world.append(stored, [COMPLETED]);
    expect(await active()).toBeUndefined();
  });

  test("options can come before the first message, null clears one, and a given title stays", async () => {
    const [user, id] = [newId(), newId()];
    await world.chats.change(user, id, { title: "My\0\nplan", instructions: "Be\0 brief", allowedTools: ["shell"] });
    expect((await world.chats.list(user)).chats).toEqual([]);
    await world.turn(user, id, "Hi", answer("Hello"));
    await settleTitle(world.database, id, "The model's title");
    await world.chats.change(user, id, { allowedTools: null, onDisconnect: "continue" });
    expect(await loadChat(world.database, id)).toMatchObject({
      title: "My plan",
      options: { instructions: "Be brief", allowedTools: [], onDisconnect: "continue" },
    });
  });

  test("someone else's chat cannot be changed, exported or deleted", async () => {
    const [owner, other, id] = [newId(), newId(), newId()];
    await world.turn(owner, id, "Hi", answer("Hello"));
    const notFound = { code: "not-found" };
    await expect(world.chats.change(other, id, { title: "Mine" })).rejects.toMatchObject(notFound);
    await expect(world.chats.exportChat(other, id, "json")).rejects.toMatchObject(notFound);
    await expect(world.chats.delete(other, id, async () => {})).rejects.toMatchObject(notFound);
    expect(await loadChat(world.database, id)).toMatchObject({ userId: owner, title: "A chat" });
  });

  test("deleting stops the run first, and also one that starts meanwhile", async () => {
    const [user, id] = [newId(), newId()];
    let stored = await world.turn(user, id, "Hi", [STEP]);
    let stops = 0;
    await world.chats.delete(user, id, async () => {
      await world.append(stored, [COMPLETED]);
      if (++stops === 1) stored = await world.turn(user, id, "A follow-up", [STEP]);
    });
    expect([stops, await loadChat(world.database, id)]).toEqual([2, undefined]);
  });
});
