// Two processes in one PGlite folder lose data without an error. Node has no file locks, but a listening socket
// is one: the system releases it however the process ends.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpath, rm } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const LONGEST_SOCKET_PATH = 100;

export class FolderInUse extends Error {}

async function listenOn(address: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(address), "listening");
  return server;
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}

/** A socket's file outlives a killed process, and then refuses connections. */
async function listenOnFile(path: string): Promise<Server> {
  try {
    return await listenOn(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE" || (await answers(path))) throw error;
    await rm(path, { force: true });
    return listenOn(path);
  }
}

/** Resolves with the function that releases the lock. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const path = await realpath(folder);
  const name = `saywhen-${createHash("sha256").update(path).digest("hex").slice(0, 24)}`;
  const inFolder = join(path, "lock");
  const held: Server[] = [];
  const release = async (): Promise<void> => {
    await Promise.all(held.map((server) => once(server.close(), "close")));
  };
  try {
    if (process.platform === "win32") held.push(await listenOn(`\\\\.\\pipe\\${name}`));
    else {
      // An abstract socket leaves no file to race over. The one in the folder is also seen from other containers.
      if (process.platform === "linux") held.push(await listenOn(`\0${name}`));
      const fits = Buffer.byteLength(inFolder) <= LONGEST_SOCKET_PATH;
      held.push(await listenOnFile(fits ? inFolder : join(tmpdir(), name)));
    }
  } catch (error) {
    await release();
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    throw new FolderInUse(
      `The data folder ${folder} is in use by another Saywhen. Stop that one, choose another SAYWHEN_DATA_DIR, ` +
        "or share a PostgreSQL server through DATABASE_URL.",
    );
  }
  return release;
}
