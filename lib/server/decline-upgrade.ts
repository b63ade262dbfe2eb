// Node takes any request with an `Upgrade` header out of HTTP's hands, but Java's client and `curl --http2` offer h2c
// with ordinary requests, and expect an ordinary reply. Node 20 has no `shouldUpgradeCallback` with which to say so.
import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";

export const wantsWebSocket = ({ headers }: IncomingMessage): boolean => headers.upgrade?.toLowerCase() === "websocket";

/** Hands the connection back to the server, to read the same request without the offer. */
export function declineUpgrade(server: Server, request: IncomingMessage, socket: Duplex, rest: Buffer): void {
  const { upgrade: _offer, ...headers } = request.headers;
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  const head = `${request.method} ${request.url} HTTP/${request.httpVersion}\r\n${lines.join("")}\r\n`;
  socket.unshift(Buffer.concat([Buffer.from(head, "latin1"), rest]));
  server.emit("connection", socket);
}
