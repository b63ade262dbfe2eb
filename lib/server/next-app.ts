import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type createNext from "next";
import { packageRoot } from "../settings/package-root.ts";

export type NextApp = {
  dev: boolean;
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Hot reload's WebSocket. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): Promise<void>;
};

export async function openNextApp(port: number, dev: boolean): Promise<NextApp> {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  // Next.js closes every upgrade that matches a route, so it listens to a stand-in that gets only its own.
  const httpServer = createServer();
  // The built pages bring the Next.js that serves them (scripts/carried.mjs).
  const next: typeof createNext = createRequire(join(packageRoot, dev ? "/" : ".next/server/"))("next");
  const app = next({ dir: packageRoot, dev, port, httpServer });
  await app.prepare();
  return {
    dev,
    handle: app.getRequestHandler(),
    upgrade: (...upgrade) => httpServer.emit("upgrade", ...upgrade),
    close: () => app.close(),
  };
}
