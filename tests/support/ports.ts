// Ports for servers that start late, or stop and start again. One that the system chose ("port 0") will not do: once
// it is closed, the system may give it to any other test's server or outgoing connection.
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** Below those that systems hand out, which begin at 32768 on Linux, and at 49152 on macOS and Windows. */
const RANGE = [20_000, 32_000] as const;

/** False if a server has the port, or if a process, this one too, has claimed it. */
export async function claimPort(port: number) {
  // The UDP port of that number is the lock: it is not in TCP's way, and it ends with the process, even a killed one.
  const lock = createSocket("udp4").unref();
  try {
    await once(lock.bind(port, "127.0.0.1"), "listening");
    const trial = createServer().listen(port, "127.0.0.1");
    await once(trial, "listening");
    await once(trial.close(), "close");
    return true;
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return false;
    throw error;
  }
}

/** A free port on the loopback address, which no other test gets while this process lives. */
export async function reservePort() {
  for (;;) {
    const port = randomInt(...RANGE);
    if (await claimPort(port)) return port;
  }
}
