"use client";
import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { currentTheme, onThemeChange, setTheme, THEMES, type Theme } from "@/lib/client/theme.ts";

export const THEME_CHOICES = {
  system: { name: "System", icon: <Monitor /> },
  light: { name: "Light", icon: <Sun /> },
  dark: { name: "Dark", icon: <Moon /> },
};
const TILE =
  "flex grow basis-0 flex-col items-center gap-1.5 rounded-xl border bg-raised py-3.5 font-medium text-sm transition-colors hover:border-edge aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent";

/** Undefined while the server draws the page. */
export const useTheme = (): Theme | undefined => useSyncExternalStore(onThemeChange, currentTheme, () => undefined);

export function ThemePicker(): ReactNode {
  const current = useTheme();
  return (
    <fieldset aria-label="Theme" className="flex gap-2">
      {THEMES.map((theme) => (
        <button
          key={theme}
          type="button"
          aria-label={`${THEME_CHOICES[theme].name} theme`}
          aria-pressed={theme === current}
          onClick={() => setTheme(theme)}
          className={TILE}
        >
          {THEME_CHOICES[theme].icon}
          {THEME_CHOICES[theme].name}
        </button>
      ))}
    </fieldset>
  );
}
