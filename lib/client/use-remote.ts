import useSWR, { type SWRConfiguration } from "swr";
import { messageOf } from "../protocol/errors.ts";
import { api } from "./api.ts";

/** After a failed reload it has both: the last `value`, and the `error`. */
export type Remote<T> = { value?: T; error?: string; reload(): Promise<unknown> };

/**
 * What a GET of `path` returns, shared by all views of that path. The last reply shows at once, and is read again when
 * a view appears, the tab is returned to or the network comes back. So `value` can change under a form.
 * With `null`, nothing is asked.
 */
export function useRemote<T>(path: string | null, options?: SWRConfiguration<T>): Remote<T> {
  const { data, error, mutate } = useSWR<T>(path, { fetcher: api<T>, dedupingInterval: 0, ...options });
  return { value: data, error: error && messageOf(error), reload: () => mutate() };
}
