import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { claimPort, reservePort } from "./ports.ts";

const SYSTEM_RANGE = "/proc/sys/net/ipv4/ip_local_port_range";

async function listen(port: number) {
  const server = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server;
}

test("a reserved port is nobody else's before its server starts, or after it has stopped", async () => {
  const port = await reservePort();
  expect(await claimPort(port)).toBe(false);
  await once((await listen(port)).close(), "close");
  expect(await claimPort(port)).toBe(false);
});

test("a port that a server has is passed over", async () => {
  const { port } = (await listen(0)).address() as AddressInfo;
  expect(await claimPort(port)).toBe(false);
});

test.runIf(existsSync(SYSTEM_RANGE))("the system does not hand out a reserved port", async () => {
  const ports = await Promise.all(Array.from({ length: 50 }, reservePort));
  expect(Math.max(...ports)).toBeLessThan(Number.parseInt(readFileSync(SYSTEM_RANGE, "utf8"), 10));
});
