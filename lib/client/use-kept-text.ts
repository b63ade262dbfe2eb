import { useEffect, useState } from "react";
import { saveUnsent, takeUnsent } from "./drafts.ts";

/**
 * What has been typed into a field and is not saved yet, which a reload does not lose. Set it to `undefined` once it is
 * saved or given up. `key` holds a `#`, so that it is no chat's id.
 */
export function useKeptText(key: `${string}#${string}`): [string | undefined, (text: string | undefined) => void] {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    const kept = takeUnsent(key, { own: true }).at(-1);
    if (kept) saveUnsent(key, kept);
    setTyped(kept?.text);
  }, [key]);

  function keep(text: string | undefined): void {
    setTyped(text);
    saveUnsent(key, { text: text ?? "", files: [] });
  }
  return [typed, keep];
}
