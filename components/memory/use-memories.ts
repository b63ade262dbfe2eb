import { api, hasStatus } from "@/lib/client/api.ts";
import { type Remote, useRemote } from "@/lib/client/use-remote.ts";
import type { KeptMemory, MemoryList } from "@/lib/protocol/memory.ts";

/** Without an id, the path of them all. */
export const memoryPath = (id?: string): string => `/api/memories${id ? `/${encodeURIComponent(id)}` : ""}`;

export const useMemories = (): Remote<MemoryList> => useRemote(memoryPath());

const nullIfDeleted = (path: string): Promise<KeptMemory | null> =>
  api<KeptMemory>(path).catch((error: unknown) => (hasStatus(error, 404) ? null : Promise.reject(error)));

/** Its value is `null` if it has been deleted. */
export const useMemory = (id: string): Remote<KeptMemory | null> =>
  useRemote(id ? memoryPath(id) : null, { fetcher: nullIfDeleted });
