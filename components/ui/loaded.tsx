import type { ReactNode } from "react";
import type { Remote } from "@/lib/client/use-remote.ts";
import { Button } from "./button.tsx";
import { Loading, Notice } from "./states.tsx";

/** Content that comes from the server, with its loading and error states. */
export function Loaded<T>({ remote, children }: { remote: Remote<T>; children(value: T): ReactNode }): ReactNode {
  const { value, error, reload } = remote;
  const retry = (
    <Button size="sm" onClick={reload}>
      Try again
    </Button>
  );
  return (
    <>
      {error && (
        <Notice tone="error" action={retry}>
          {error}
        </Notice>
      )}
      {value === undefined ? !error && <Loading /> : children(value)}
    </>
  );
}
