// The embedded database's worker, seen from the main thread.
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { workerFile } from "../settings/package-root.ts";
import type { EmbeddedOptions, EmbeddedReply, EmbeddedRequest } from "./embedded-messages.ts";

export type Connection = {
  send(request: EmbeddedRequest): Promise<unknown[]>;
  hasEnded(): boolean;
  end(): Promise<void>;
};

/** `isOutage` knows this code, so writers try again and requests get 503. */
const ENDED = "CONNECTION_ENDED";
/** Each start costs a second of CPU, and on a full disk every one of them fails. */
const RESTART_GAP_MS = 2000;

/** A message takes the whole buffer behind a view with it, which for a piece of a file is all of the file. */
const withoutSurplus = (value: unknown): unknown =>
  value instanceof Uint8Array && value.byteLength < value.buffer.byteLength ? new Uint8Array(value) : value;

/** Little outlives a query, so the usual 48 MB for new objects would only be garbage. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

async function connect(options: EmbeddedOptions): Promise<Connection> {
  // A worker inherits flags such as `--input-type`, which would stop it from starting.
  const worker = new Worker(workerFile("embedded"), { workerData: options, execArgv: [], resourceLimits });
  const waiting: ((reply: EmbeddedReply) => void)[] = [];
  let gone: EmbeddedReply | undefined;
  const fail = (message: string): void => {
    gone ??= { error: { message, code: ENDED } };
    for (const answer of waiting.splice(0)) answer(gone);
  };
  worker.on("message", (message: EmbeddedReply | { crash: string }) => {
    if ("crash" in message) fail(`The embedded database stopped: ${message.crash}`);
    else waiting.shift()?.(message);
  });
  worker.on("error", (error) => fail(`The embedded database failed: ${error.message}`));
  worker.on("exit", () => fail("The embedded database is closed."));

  const nextReply = async (): Promise<unknown[]> => {
    const reply = gone ?? (await new Promise<EmbeddedReply>((resolve) => waiting.push(resolve)));
    if ("error" in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply.rows;
  };
  const end = async (): Promise<void> => void (await worker.terminate());
  await nextReply().catch(async (error: Error) => {
    await end();
    throw Object.assign(new Error(`The folder ${options.folder} cannot be opened as a database. ${error.message}`), {
      code: ENDED,
    });
  });
  return {
    end,
    hasEnded: () => gone !== undefined,
    async send(request) {
      worker.postMessage(
        request === "close" ? request : { ...request, parameters: request.parameters.map(withoutSurplus) },
      );
      return nextReply();
    },
  };
}

export type Keeper = { connection(): Connection | Promise<Connection>; close(): Promise<void> };

/** After a crash the next query starts a new worker, in which Postgres recovers from its log. */
export async function keepConnected(options: EmbeddedOptions): Promise<Keeper> {
  let current = await connect(options);
  let restart: Promise<Connection> | undefined;
  let isClosed = false;

  const startAgain = async (): Promise<Connection> => {
    await current.end();
    try {
      current = await connect(options);
      restart = undefined;
      return current;
    } catch (error) {
      // Until then, queries get this error at once.
      sleep(RESTART_GAP_MS, undefined, { ref: false }).then(() => {
        restart = undefined;
      });
      throw error;
    }
  };
  return {
    connection() {
      if (isClosed || !current.hasEnded()) return current;
      restart ??= startAgain();
      return restart;
    },
    async close() {
      isClosed = true;
      await restart?.catch(() => {});
      await current.send("close").catch(() => {});
      await current.end();
    },
  };
}
