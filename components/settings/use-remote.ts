import { useCallback, useEffect, useRef, useState } from "react";
import { api } from "@/lib/client/api.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

/** After a failed reload it has both: the last `value`, and the `error`. */
export type Remote<T> = { value?: T; error?: string; reload(): Promise<unknown> };

/** What a GET of `path` returns. It loads again when the browser comes back online. */
export function useRemote<T>(path: string): Remote<T> {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  const latest = useRef(0);

  const reload = useCallback(async () => {
    const turn = ++latest.current;
    const outcome = await api<T>(path).then(
      (value) => ({ value, error: undefined }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (turn === latest.current) setState((before) => ({ ...before, ...outcome }));
  }, [path]);

  useEffect(() => {
    reload();
    addEventListener("online", reload);
    return () => removeEventListener("online", reload);
  }, [reload]);

  return { ...state, reload };
}
