import { type ReactNode, useEffect, useRef, useState } from "react";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { plural } from "@/lib/client/format.ts";
import type { ProviderTrial } from "@/lib/protocol/accounts.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import type { ProviderCheck } from "@/lib/protocol/providers.ts";

type ProviderTest = {
  busy: boolean;
  result?: ProviderCheck;
  run(body: ProviderTrial): Promise<ProviderCheck | undefined>;
  reset(): void;
};

/** A test that is overtaken by an edit, or by leaving, is cancelled and has no result. */
export function useProviderTest(): ProviderTest {
  const [state, setState] = useState<{ busy: boolean; result?: ProviderCheck }>({ busy: false });
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  function reset(): void {
    running.current?.abort();
    setState({ busy: false });
  }

  async function run(body: ProviderTrial): Promise<ProviderCheck | undefined> {
    running.current?.abort();
    running.current = new AbortController();
    const { signal } = running.current;
    setState({ busy: true });
    const result = await api<ProviderCheck>("/api/providers/test", { body, signal }).catch(
      (error: unknown): ProviderCheck => ({ ok: false, problem: messageOf(error) }),
    );
    if (signal.aborted) return undefined;
    setState({ busy: false, result });
    return result;
  }

  return { ...state, run, reset };
}

export function TestResult({ result }: { result: ProviderCheck }): ReactNode {
  if (!result.ok) return <Notice tone="error">{result.problem}</Notice>;
  return <Notice tone="good">It works, and lists {plural(result.models.length, "model")}.</Notice>;
}
