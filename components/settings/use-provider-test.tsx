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
  /** The test never reached the provider, because Saywhen refused the form or is offline. Saving would fail too. */
  wasNotMade?: boolean;
  run(body: ProviderTrial): Promise<ProviderCheck | undefined>;
  reset(): void;
};

/** A test that is overtaken by an edit, or by leaving, is cancelled and has no result. */
export function useProviderTest(): ProviderTest {
  const [state, setState] = useState<Pick<ProviderTest, "busy" | "result" | "wasNotMade">>({ busy: false });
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
    const outcome = await api<ProviderCheck>("/api/providers/test", { body, signal }).then(
      (result) => ({ result }),
      (error: unknown) => ({ result: { ok: false as const, problem: messageOf(error) }, wasNotMade: true }),
    );
    if (signal.aborted) return undefined;
    setState({ busy: false, ...outcome });
    return outcome.result;
  }

  return { ...state, run, reset };
}

export function TestResult({ result }: { result: ProviderCheck }): ReactNode {
  if (!result.ok) return <Notice tone="error">{result.problem}</Notice>;
  const { model, models, warnings } = result;
  if (warnings) return <Notice tone="warn">{`It answered. ${warnings.join(" ")}`}</Notice>;
  const listed = models.length > 0 ? `, and the server lists ${plural(models.length, "model")}` : "";
  return <Notice tone="good">{`It works: ${model} answered${listed}.`}</Notice>;
}
