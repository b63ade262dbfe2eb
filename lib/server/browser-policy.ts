// What a browser may do with our replies.
import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

function pagePolicy(nonce: string, host: string | undefined, dev: boolean): string {
  return [
    "default-src 'none'",
    // React's development build rebuilds stack traces with `eval`.
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ""}`,
    // Highlighted code and positioned menus have `style` attributes. No style can load anything from elsewhere.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    // Safari before 15.4 does not count a WebSocket to the same host as 'self'.
    `connect-src 'self' ws://${host} wss://${host}`,
    // For the file panel: a PDF, and the frame in which a model's page runs.
    "frame-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function setCommonPolicy(response: ServerResponse): void {
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("cross-origin-resource-policy", "same-origin");
}

export function setPagePolicy({ headers }: IncomingMessage, response: ServerResponse, dev: boolean): void {
  const nonce = randomBytes(16).toString("base64");
  const policy = pagePolicy(nonce, headers.host, dev);
  // Next.js takes the nonce for its own scripts from the request's copy of the policy.
  headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("referrer-policy", "same-origin");
}

export function setSharedPagePolicy(response: ServerResponse): void {
  response.setHeader("referrer-policy", "no-referrer");
  response.setHeader("x-robots-tag", "noindex, nofollow");
}
