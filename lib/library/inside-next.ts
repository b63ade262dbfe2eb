// What differs when the program is a Next.js app. Next.js evaluates a module for each bundle that imports it, and in
// development after every edit, so one `openAgent` in the source is many calls.
import type { OpenParts } from "../compose.ts";

export const isInsideNext = (): boolean => process.env.NEXT_RUNTIME === "nodejs";

/** Next.js leaves this package out of its bundles, so there is one copy of this map. */
const opened = new Map<string, Promise<OpenParts>>();

/** Next.js would wait for every stream to end by itself. Ending the runs ends them, each with its marker. */
function closeOnShutdown({ agent }: OpenParts): void {
  if (process.env.NEXT_MANUAL_SIG_HANDLE) return;
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void agent.close());
}

/** All calls with the same `key` share one database and its running runs. */
export function openOnce(key: string, open: () => Promise<OpenParts>): Promise<OpenParts> {
  const known = opened.get(key);
  if (known) return known;
  const opening = open().then((parts): OpenParts => {
    closeOnShutdown(parts);
    let closed: Promise<void> | undefined;
    return { ...parts, close: () => (closed ??= parts.close().finally(() => opened.delete(key))) };
  });
  opened.set(key, opening);
  opening.catch(() => opened.delete(key));
  return opening;
}
