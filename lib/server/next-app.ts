import { readFileSync } from "node:fs";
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

/** As Next.js's own standalone server does. Reading next.config.ts would load its compiler, and keep it in memory. */
function useBuiltConfig(): void {
  const { config } = JSON.parse(readFileSync(join(packageRoot, ".next", "required-server-files.json"), "utf8"));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
}

export async function openNextApp(port: number, dev: boolean): Promise<NextApp> {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  // Marks `fetch` as patched already. Next.js would route the agent's own requests through its cache.
  Object.assign(globalThis, { [Symbol.for("next-patch")]: true });
  if (!dev) useBuiltConfig();
  // Next.js closes every upgrade that matches a route, so it listens to a stand-in that gets only its own.
  const httpServer = createServer();
  const next: typeof createNext = createRequire(import.meta.url)("next");
  const app = next({ dir: packageRoot, dev, port, httpServer });
  await app.prepare();
  return {
    dev,
    handle: app.getRequestHandler(),
    upgrade: (...upgrade) => httpServer.emit("upgrade", ...upgrade),
    close: () => app.close(),
  };
}
