import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { createStore } from "./store.ts";

export const shortcutsOpen = createStore(false);

/** Safari ends a composition before the key's event, which then has only this code to show for it. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** On a Cyrillic, Greek, Hebrew or Arabic layout a shortcut goes by the key's place, as the browser's own do. */
function letterOf({ key = "", code }: KeyboardEvent): string {
  return (/^[^ -~]/.test(key) ? code.replace("Key", "") : key).toLowerCase();
}

/** Calls back for Ctrl or ⌘ with `key`, anywhere on the page. */
export function useShortcut(key: string, onPress: () => void, { shift = false } = {}): void {
  const press = useEffectEvent(onPress);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || letterOf(event) !== key) return;
      // Some layouts need Shift to type a sign at all.
      if (/[a-z]/.test(key) && event.shiftKey !== shift) return;
      event.preventDefault();
      press();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key, shift]);
}

/** Calls back for an Esc that has nothing else to do: no dialog or menu to close, no composition or edit to cancel. */
export function useSpareEscape(onPress: () => void): void {
  const press = useEffectEvent(onPress);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      // A key that is held down has already closed something.
      if (event.key !== "Escape" || event.repeat || event.defaultPrevented || isComposing(event)) return;
      if (!document.querySelector("dialog[open], [role=menu], [data-overlay]")) press();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

const never = (): (() => void) => () => {};

export function useModKey(): "⌘" | "Ctrl" {
  return useSyncExternalStore(
    never,
    () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl"),
    () => "Ctrl",
  );
}
