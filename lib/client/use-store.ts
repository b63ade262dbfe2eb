import { useSyncExternalStore } from "react";
import type { Store } from "./store.ts";

/** With `select`, the view renders again only when the selected value changes; it must not build a new object. */
export function useStore<T>(store: Store<T>): T;
export function useStore<T, Selected>(store: Store<T>, select: (value: T) => Selected): Selected;
export function useStore<T>(store: Store<T>, select: (value: T) => unknown = (value) => value): unknown {
  return useSyncExternalStore(
    store.subscribe,
    () => select(store.get()),
    () => select(store.initial),
  );
}
