// GET /api/live: who may open a WebSocket, and how a dead one is found.
import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { WebSocket, WebSocketServer } from "ws";
import { type Failure, failureOf } from "../http/errors.ts";
import { refuseOtherOrigins } from "../http/origin.ts";
import { Refusal } from "../protocol/errors.ts";
import { noteClient, pathOf, refuseOtherHosts } from "./gate.ts";
import { type LiveConnection, POLICY_VIOLATION, serveConnection } from "./live-connection.ts";
import { requestOf } from "./node-adapter.ts";
import type { ServerParts } from "./server-parts.ts";

const GOING_AWAY = 1001;

export type Live = {
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
  /** Whether any run is still being sent. */
  isBusy(): boolean;
  close(): void;
};

function refuse(socket: Duplex, { status, headers, body }: Failure): void {
  const json = JSON.stringify(body);
  const fields = Object.entries({ ...headers, connection: "close", "content-length": Buffer.byteLength(json) });
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map((field) => field.join(": "))];
  socket.end(`${head.join("\r\n")}\r\n\r\n${json}`, () => socket.destroy());
}

/** Any byte counts as life, since a pong has to wait behind a large frame on a slow line. */
function dropWhenSilent(socket: WebSocket, wire: Socket, patienceMs: number): void {
  let heard = -1;
  const timer = setInterval(() => {
    if (wire.bytesRead === heard) return socket.terminate();
    heard = wire.bytesRead;
    socket.ping();
  }, patienceMs);
  socket.once("close", () => clearInterval(timer));
}

export function openLive(parts: ServerParts): Live {
  const { settings, accounts, admission, log, onError } = parts;
  const connections = new Map<WebSocket, LiveConnection & { userId: string }>();
  let server: WebSocketServer | undefined;

  async function closeSuspended(): Promise<void> {
    if (connections.size === 0 || !settings.auth.enabled) return;
    const suspended = await accounts.people.suspendedIds();
    for (const [socket, { userId }] of connections)
      if (suspended.includes(userId)) socket.close(POLICY_VIOLATION, "This account is suspended.");
  }
  accounts.cache.onDrop(() => closeSuspended().catch(onError));

  async function accept(request: IncomingMessage, wire: Duplex, head: Buffer): Promise<void> {
    refuseOtherHosts(request, settings);
    if (pathOf(request) !== "/api/live") throw new Refusal("not-found", "The only WebSocket is /api/live.");
    noteClient(request, settings);
    const handshake = requestOf(request);
    refuseOtherOrigins(handshake, settings.listedHosts);
    const user = await admission.admit(handshake);
    const ws = await import("ws");
    server ??= new ws.WebSocketServer({ noServer: true, maxPayload: settings.limits.requestBytes });
    server.handleUpgrade(request, wire, head, (socket) => {
      log.info({ method: request.method, path: "/api/live", status: 101 }, "request");
      connections.set(socket, { ...serveConnection(socket, handshake, parts), userId: user.id });
      socket.once("close", () => connections.delete(socket));
      dropWhenSilent(socket, request.socket, settings.leaseSeconds * 1000);
    });
  }

  return {
    async upgrade(request, wire, head) {
      await accept(request, wire, head).catch((error) => {
        const failure = failureOf(error, onError);
        log.info({ method: request.method, path: pathOf(request), status: failure.status }, "request");
        refuse(wire, failure);
      });
    },
    isBusy: () => [...connections.values()].some((connection) => connection.isBusy()),
    close() {
      for (const socket of connections.keys()) socket.close(GOING_AWAY, "The server is shutting down.");
    },
  };
}
