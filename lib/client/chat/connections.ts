// HTTP/1.1 gives a site six connections for all its tabs. Streams leave half of them to Stop, the list and new pages.
import { newId } from "../ids.ts";

const MOST_HTTP_STREAMS = 3;

type Count = { tab: string; streams: number; asking: boolean };

const tab = newId();
const here = new Set<object>();
/** The count of a tab that crashed stays, which only brings the WebSocket in early. */
const elsewhere = new Map<string, number>();
const channel = typeof window === "undefined" ? undefined : new BroadcastChannel("saywhen:streams");

const tell = (streams = here.size, asking = false): void =>
  channel?.postMessage({ tab, streams, asking } satisfies Count);

channel?.addEventListener("message", ({ data }: MessageEvent<Count>) => {
  elsewhere.set(data.tab, data.streams);
  if (data.asking && here.size > 0) tell();
});
globalThis.addEventListener?.("pagehide", () => tell(0));
tell(0, true);

export function connectionsAreScarce(): boolean {
  const [page] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const streams = [...elsewhere.values()].reduce((sum, count) => sum + count, here.size);
  return streams >= MOST_HTTP_STREAMS && !/^h[23]/.test(page?.nextHopProtocol ?? "");
}

export function takeConnection(holder: object): void {
  here.add(holder);
  tell();
}

export function releaseConnection(holder: object): void {
  if (here.delete(holder)) tell();
}
