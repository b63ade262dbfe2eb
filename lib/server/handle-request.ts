import type { IncomingMessage, ServerResponse } from "node:http";
import { CLIENT_LEFT, failureOf, inOpenAiShape, isOpenAiPath } from "../http/errors.ts";
import type { Handler } from "../http/handler.ts";
import { refuseOtherOrigins } from "../http/origin.ts";
import { decodePath } from "../http/router.ts";
import { PAGE_FRAME_PATH } from "../protocol/page-frame.ts";
import { setCommonPolicy, setPagePolicy, setSharedPagePolicy } from "./browser-policy.ts";
import { noteClient, pathOf, refuseOtherHosts } from "./gate.ts";
import type { NextApp } from "./next-app.ts";
import { requestOf, serveWith } from "./node-adapter.ts";
import { servePageFrame } from "./page-frame.ts";
import type { ServerParts } from "./server-parts.ts";

const LINGER_MS = 5000;

/** A client that is still sending would see a reset in place of its refusal, so the rest is dropped for a while. */
function discardRest(request: IncomingMessage): void {
  const timer = setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS);
  timer.unref();
  request.removeAllListeners("data").removeAllListeners("readable").resume();
}

function logWhenDone(request: IncomingMessage, response: ServerResponse, path: string, { log }: ServerParts): void {
  const began = performance.now();
  response.once("close", () => {
    const status = response.writableFinished ? response.statusCode : CLIENT_LEFT;
    const level = status < 400 && path.startsWith("/_next/") ? "debug" : "info";
    log[level]({ method: request.method, path, status, ms: Math.round(performance.now() - began) }, "request");
    if (!request.complete) discardRest(request);
  });
}

export async function handleRequest(
  request: IncomingMessage,
  response: ServerResponse,
  parts: ServerParts,
  api: Handler,
  app: NextApp,
): Promise<void> {
  const path = pathOf(request);
  // Whoever has a shared link's address can read its chat, so the log does not get it.
  logWhenDone(request, response, path.replace(/^(\/share|\/api\/shares)\/[^/]+/, "$1/…"), parts);
  setCommonPolicy(response);
  try {
    refuseOtherHosts(request, parts.settings);
    // Next.js would answer a broken escape with a 500.
    decodePath(path);
    noteClient(request, parts.settings);
    if (path.startsWith("/api/") || isOpenAiPath(path)) return await serveWith(api, request, response);
    if (request.headers.origin !== undefined) refuseOtherOrigins(requestOf(request), parts.settings.listedHosts);
    if (path === PAGE_FRAME_PATH) return servePageFrame(response);
    setPagePolicy(request, response, app.dev);
    if (path.startsWith("/share/")) setSharedPagePolicy(response);
    await app.handle(request, response);
  } catch (error) {
    const failure = failureOf(error, parts.onError);
    if (response.headersSent) return void response.destroy();
    const { status, headers, body } = isOpenAiPath(path) ? inOpenAiShape(failure) : failure;
    response.writeHead(status, headers);
    response.end(JSON.stringify(body));
  }
}
