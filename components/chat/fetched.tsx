import { type ReactNode, useCallback, useEffect, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Loading, Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

/** A dialog's content that comes from the server, with its loading and error states. */
export function Fetched<Reply>({ path, children }: { path: string; children(reply: Reply): ReactNode }): ReactNode {
  const [result, setResult] = useState<{ reply: Reply } | { problem: string }>();
  const load = useCallback(() => {
    setResult(undefined);
    api<Reply>(path).then(
      (reply) => setResult({ reply }),
      (error) => setResult({ problem: messageOf(error) }),
    );
  }, [path]);
  useEffect(load, [load]);

  if (!result) return <Loading />;
  if ("reply" in result) return children(result.reply);
  const retry = (
    <Button size="sm" onClick={load}>
      Try again
    </Button>
  );
  return (
    <Notice tone="error" action={retry}>
      {result.problem}
    </Notice>
  );
}
