// After a failover or a firewall's restart, open connections get neither an answer nor an error.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../lib/db/open-database.ts";
import { agentOver, endingOf, TestChat } from "../support/agent-rig.ts";
import { count, startModelServer } from "../support/model-server.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";

async function relayTo(port: number) {
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    port: (relay.address() as AddressInfo).port,
    silenceOpenConnections() {
      for (const socket of sockets) socket.unpipe().pause();
    },
    close() {
      for (const socket of sockets) socket.destroy();
      relay.close();
    },
  };
}

test.runIf(hasPostgres)(
  "when its connections fall silent, a replica gives up its runs and makes new ones",
  async () => {
    const [server, model] = await Promise.all([startPostgres(), startModelServer()]);
    const relay = await relayTo(server.port);
    const databaseUrl = (await server.newDatabase()).replace(`:${server.port}/`, `:${relay.port}/`);
    const database = await openDatabase({ databaseUrl, dataDir: "", leaseSeconds: 2 });
    const agent = agentOver(database, model, { SAYWHEN_LEASE_SECONDS: "2" });
    onTestFinished(async () => {
      await agent.close();
      await database.close();
      await Promise.all([relay.close(), model.close(), server.close()]);
    });
    const chat = new TestChat(agent, model.script(count()));
    const reader = await chat.begin();
    await reader.sees("3 ");

    relay.silenceOpenConnections();
    await chat.script.requests[0]!.closed;
    await reader.finished;
    expect(endingOf(reader.message!.metadata!)).toBe("failed: lost");
    const newRun = () => new TestChat(agent, model.script()).send().then(endingOf, String);
    await expect.poll(newRun, { timeout: 45_000 }).toBe("completed");
  },
);
