// With accounts on, Stop must not wait for the database to say who sent it.
import { once } from "node:events";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { chatBody, signUp } from "../server/support.ts";
import { hang } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";
import { useServers } from "./support.ts";

const servers = useServers();

test.runIf(hasPostgres)("while the accounts are locked, Stop closes the model for whoever began the run", async () => {
  const DATABASE_URL = await servers.postgres.newDatabase();
  const app = await servers.app({ DATABASE_URL, SAYWHEN_AUTH: "on" });
  const ada = await signUp(app, "ada");
  const { key } = (await app.request("POST", "/api/keys", { name: "Key" }, ada)).json;
  const withKey = { headers: { authorization: `Bearer ${key}` } };
  const scripts = Array.from({ length: 4 }, () => servers.model.script(hang("On")));
  const [byCookie, byKey, socketThenRoute, socketThenFrame] = scripts.map(({ tag }) => tag) as [string, ...string[]];

  const leaving = new AbortController();
  const goingOn = { ...chatBody(byCookie), onDisconnect: "continue" };
  await app.fetch("POST", "/api/chat", goingOn, { ...ada, signal: leaving.signal });
  leaving.abort();
  const stream = await app.fetch("POST", "/api/chat", chatBody(byKey!), withKey);
  const socket = new WebSocket(`${app.url}/api/live`, ada);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  for (const id of [socketThenRoute!, socketThenFrame!]) {
    socket.send(JSON.stringify({ type: "send", requestId: id, ...chatBody(id) }));
  }
  const requests = await Promise.all(scripts.map((script) => script.arrived(0)));

  // Any change empties the cache of who is who.
  await app.request("PATCH", "/api/me", { instructions: "Rhyme." }, ada);
  const sql = postgres(DATABASE_URL, { max: 1 });
  onTestFinished(() => sql.end({ timeout: 0 }));
  await sql`begin`;
  await sql`lock table users`;
  const laterCookies = { headers: { cookie: `theme=dark; ${ada.headers.cookie}` } };
  const stops = Promise.all([
    app.request("POST", `/api/chat/${byCookie}/stop`, {}, laterCookies),
    app.request("POST", `/api/chat/${byKey}/stop`, {}, withKey),
    app.request("POST", `/api/chat/${socketThenRoute}/stop`, {}, ada),
  ]);
  socket.send(JSON.stringify({ type: "abort", requestId: socketThenFrame }));
  await Promise.all(requests.map(({ closed }) => closed));
  await sql`rollback`;
  expect((await stops).map(({ json }) => json.reason)).toEqual(["user", "user", "user"]);
  expect(await stream.text()).toContain('"reason":"user"');
});
