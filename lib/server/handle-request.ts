import type { IncomingMessage, ServerResponse } from "node:http";
import { Refusal } from "../protocol/errors.ts";
import { setCommonPolicy, setPagePolicy } from "./browser-policy.ts";
import { CLIENT_LEFT, failureOf } from "./errors.ts";
import { noteClient, pathOf, refuseStrangers } from "./gate.ts";
import type { NextApp } from "./next-app.ts";
import type { Services } from "./services.ts";

const LINGER_MS = 5000;

/** A client that is still sending would see a reset in place of its refusal, so the rest is dropped for a while. */
function discardRest(request: IncomingMessage): void {
  const timer = setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS);
  timer.unref();
  request.removeAllListeners("data").resume();
}

function logWhenDone(request: IncomingMessage, response: ServerResponse, path: string, { log }: Services): void {
  const began = performance.now();
  response.once("close", () => {
    const status = response.writableFinished ? response.statusCode : CLIENT_LEFT;
    const level = status < 400 && path.startsWith("/_next/") ? "debug" : "info";
    log[level]({ method: request.method, path, status, ms: Math.round(performance.now() - began) }, "request");
    if (!request.complete) discardRest(request);
  });
}

/** Next.js would answer with a 500. */
function refuseBrokenEscapes(path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    throw new Refusal("malformed", "The path has a % that begins no valid escape.");
  }
}

export async function handleRequest(
  request: IncomingMessage,
  response: ServerResponse,
  services: Services,
  app: NextApp,
): Promise<void> {
  const path = pathOf(request);
  logWhenDone(request, response, path, services);
  setCommonPolicy(response);
  try {
    refuseStrangers(request, services.settings);
    refuseBrokenEscapes(path);
    noteClient(request, services.settings);
    if (!path.startsWith("/api/")) setPagePolicy(request, response, app.dev);
    await app.handle(request, response);
  } catch (error) {
    const failure = failureOf(error, services.log);
    if (response.headersSent) return void response.destroy();
    response.writeHead(failure.status, failure.headers);
    response.end(JSON.stringify(failure.body));
  }
}
