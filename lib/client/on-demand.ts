import { useEffect } from "react";
import { createStore } from "./store.ts";
import { useStore } from "./use-store.ts";

export type OnDemand<Module> = {
  /** Never rejects; says whether the module is there. */
  load(): Promise<boolean>;
  /** A hook: the module, once it has come. */
  useModule(): Module | undefined;
};

/** Code that loads on first use. Unlike `React.lazy`, a failure breaks no page, and the next use tries again. */
export function onDemand<Module>(importModule: () => Promise<Module>): OnDemand<Module> {
  const loaded = createStore<Module | undefined>(undefined);
  const load = async () => {
    if (!loaded.get()) await importModule().then(loaded.set, () => {});
    return loaded.get() !== undefined;
  };
  function useModule(): Module | undefined {
    useEffect(() => void load(), []);
    return useStore(loaded);
  }
  return { load, useModule };
}
