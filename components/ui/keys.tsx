"use client";
import type { ReactNode } from "react";
import { useModKey } from "@/lib/client/shortcuts.ts";

/** A shortcut, such as "Mod K". `Mod` is drawn as this device's Ctrl or ⌘. */
export function Keys({ children }: { children: string }): ReactNode {
  const mod = useModKey();
  return (
    <kbd className="whitespace-nowrap font-normal font-sans text-muted text-xs">{children.replace("Mod", mod)}</kbd>
  );
}
