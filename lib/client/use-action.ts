import { useState } from "react";
import { messageOf } from "../protocol/errors.ts";

export type Action = { busy: boolean; error?: string; run(work: () => Promise<unknown>): Promise<void>; clear(): void };

/** The state of something that a button starts. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, "busy" | "error">>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    setState({ busy: true });
    setState({ busy: false, error: await work().then(() => undefined, messageOf) });
  }
  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}
