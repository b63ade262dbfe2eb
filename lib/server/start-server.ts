import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { secretIn } from "../accounts/credentials.ts";
import { openParts, routesOf } from "../compose.ts";
import { admission } from "../http/admission.ts";
import { type Handler, handlerOf } from "../http/handler.ts";
import { proxyGlobalFetch } from "../models/transport/http.ts";
import { addressOf } from "../settings/hosts.ts";
import type { Settings } from "../settings/settings.ts";
import { unknownVariables } from "../settings/variables.ts";
import { pollFor } from "../util/poll-for.ts";
import { declineUpgrade, wantsWebSocket } from "./decline-upgrade.ts";
import { handleRequest } from "./handle-request.ts";
import { type Live, openLive } from "./live.ts";
import { logObserver, openLog } from "./log.ts";
import { type NextApp, openNextApp } from "./next-app.ts";
import type { ServerParts } from "./server-parts.ts";
import { provideServices } from "./services.ts";

export type RunningServer = { url: string; close(): Promise<void> };

/** How long open requests get to finish at a shutdown, once every run has ended. */
const DRAIN_MS = 1500;

/** Longer than proxies keep an idle connection (60 s), so that they never reuse one that is just being closed. */
const KEEP_ALIVE_MS = 65_000;

/** Node's five minutes would cut a large import off. */
const UPLOAD_MS = 60 * 60_000;

async function listen(server: Server, { host, port }: Settings): Promise<number> {
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "EADDRINUSE") throw new Error(`Port ${port} is in use. Set PORT to another one.`);
    throw new Error(`Cannot listen on HOST ${host} and PORT ${port}: ${error.message}`);
  });
  return (server.address() as AddressInfo).port;
}

type OpenApp = { shared: ServerParts; handler: Handler; app: NextApp; live: Live; closeRest(): Promise<unknown> };

async function openApp(settings: Settings, port: number, dev: boolean): Promise<OpenApp> {
  const log = openLog(settings);
  for (const name of unknownVariables(settings.env)) log.warn({ name }, "unknown setting, ignored");
  const { tracesUrl, env, limits } = settings;
  const stopTracing = tracesUrl ? (await import("./tracing.ts")).startTracing(tracesUrl, env) : undefined;
  // Better Auth asks the issuer with the global `fetch`.
  if (settings.auth.sso) await proxyGlobalFetch(env);
  // The embedded database opens in a thread of its own, while this one loads Next.js.
  const [parts, app] = await Promise.all([
    openParts({ settings, observer: logObserver(log), isServer: true }),
    openNextApp(port, dev),
  ]);
  const { accounts, agent } = parts;
  const warning = await accounts.prepareFirstAccount();
  if (warning) log.warn(warning);
  const admitting = admission({
    identify: ({ headers }) => accounts.admit(headers),
    secretIn: ({ headers }) => secretIn(headers),
    signInAdvice: "Sign in, or send an API key as `Authorization: Bearer <key>`.",
    requestsPerMinute: limits.requestsPerMinute,
  });
  const onError = (error: unknown): void => log.error({ error }, "request failed");
  const handler = handlerOf({ routes: routesOf(parts), settings, admission: admitting, onError });
  provideServices({ settings, accounts, handler });
  const shared: ServerParts = { settings, accounts, agent, admission: admitting, log, onError };
  const closeRest = () => Promise.allSettled([parts.close(), app.close(), stopTracing?.()]);
  return { shared, handler, app, live: openLive(shared), closeRest };
}

export async function startServer(settings: Settings, dev = false): Promise<RunningServer> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: UPLOAD_MS });
  // The port comes first: a taken one is known at once, and a request that comes early just waits.
  const port = await listen(server, settings);
  const opening = openApp(settings, port, dev);
  const ready = opening.catch(() => undefined);
  let openRequests = 0;

  server.on("request", async (request, response) => {
    openRequests++;
    response.once("close", () => openRequests--);
    const opened = await ready;
    if (opened && !response.destroyed)
      await handleRequest(request, response, opened.shared, opened.handler, opened.app);
  });
  server.on("upgrade", async (request, socket, head) => {
    if (!wantsWebSocket(request)) return declineUpgrade(server, request, socket, head);
    socket.on("error", () => socket.destroy());
    const opened = await ready;
    const isHotReload = dev && request.url?.startsWith("/_next/");
    await opened?.[isHotReload ? "app" : "live"].upgrade(request, socket, head);
  });

  const { shared, live, closeRest } = await opening;

  async function close(): Promise<void> {
    server.close();
    await shared.agent.close();
    await pollFor(DRAIN_MS, () => openRequests === 0 && !live.isBusy());
    live.close();
    server.closeAllConnections();
    await closeRest();
  }

  return { url: addressOf(settings.host, port), close };
}
