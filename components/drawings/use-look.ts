import { type RefObject, useLayoutEffect, useState, useSyncExternalStore } from "react";
import type { Look } from "@/lib/client/drawing/job.ts";
import { currentTheme, onThemeChange } from "@/lib/client/theme.ts";

const systemDark = (): MediaQueryList => matchMedia("(prefers-color-scheme: dark)");
const isDark = (): boolean => (currentTheme() === "system" ? systemDark().matches : currentTheme() === "dark");

function onDarkChange(listener: () => void): () => void {
  const system = systemDark();
  system.addEventListener("change", listener);
  const stop = onThemeChange(listener);
  return () => {
    system.removeEventListener("change", listener);
    stop();
  };
}

/** Nothing until the element has a width. A new width counts once it has settled. */
export function useLook(frame: RefObject<HTMLElement | null>): Look | undefined {
  const dark = useSyncExternalStore(onDarkChange, isDark);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = (): void => setWidth((before) => element.clientWidth || before);
    let timer: ReturnType<typeof setTimeout>;
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(measure, 150);
    });
    measure();
    observer.observe(element);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [frame]);
  return width > 0 ? { width, dark } : undefined;
}
