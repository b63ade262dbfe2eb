"use client";
import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { currentTheme, onThemeChange, setTheme, THEMES } from "@/lib/client/theme.ts";
import { iconButtonClass } from "./button.tsx";

const CHOICES = {
  system: { name: "System", icon: <Monitor /> },
  light: { name: "Light", icon: <Sun /> },
  dark: { name: "Dark", icon: <Moon /> },
};
const ICON = `${iconButtonClass({ size: "sm" })} aria-pressed:bg-wash aria-pressed:text-ink`;
const TILE =
  "flex grow basis-0 flex-col items-center gap-1.5 rounded-xl border bg-raised py-3.5 font-medium text-sm transition-colors hover:border-edge aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent";

/** Three icons, or with `tiles` three named tiles that fill a row. */
export function ThemePicker({ tiles }: { tiles?: boolean }): ReactNode {
  const current = useSyncExternalStore(onThemeChange, currentTheme, () => undefined);
  return (
    <fieldset aria-label="Theme" className={tiles ? "flex gap-2" : "flex"}>
      {THEMES.map((theme) => (
        <button
          key={theme}
          type="button"
          title={`${CHOICES[theme].name} theme`}
          aria-label={`${CHOICES[theme].name} theme`}
          aria-pressed={theme === current}
          onClick={() => setTheme(theme)}
          className={tiles ? TILE : ICON}
        >
          {CHOICES[theme].icon}
          {tiles && CHOICES[theme].name}
        </button>
      ))}
    </fieldset>
  );
}
