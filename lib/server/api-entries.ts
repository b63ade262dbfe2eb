// Calls a built route handler through the entry point that Next.js documents for adapters. Its own router would
// look for rewrites, static files and a cached page first, which the API has none of.
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { packageRoot } from "../settings/package-root.ts";

export type Handle = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

type Entry = { handler(request: IncomingMessage, response: ServerResponse, context: object): Promise<void> };
type Manifest = Record<"staticRoutes" | "dynamicRoutes", { page: string; regex: string }[]>;

/** Dots and escapes may need normalising or refusing, which is left to the router. */
const PLAIN_API_PATH = /^\/api(\/[\w-]+)+$/;

/** The function that it returns finds the handler for a path. */
export function apiEntries(): (path: string) => Handle | undefined {
  const built = join(packageRoot, ".next");
  const require = createRequire(import.meta.url);
  const manifest: Manifest = JSON.parse(readFileSync(join(built, "routes-manifest.json"), "utf8"));
  const relativeProjectDir = relative(process.cwd(), packageRoot) || ".";

  const routes = [...manifest.staticRoutes, ...manifest.dynamicRoutes].map(({ page, regex }) => {
    let entry: Entry | undefined;
    const handle: Handle = async (request, response) => {
      entry ??= (await require(join(built, "server", "app", page, "route.js"))) as Entry;
      await entry.handler(request, response, { requestMeta: { relativeProjectDir } });
    };
    return { pattern: new RegExp(regex), handle };
  });

  return (path) => (PLAIN_API_PATH.test(path) ? routes.find(({ pattern }) => pattern.test(path))?.handle : undefined);
}
