"use client";
import { Monitor, Moon, Sun } from "lucide-react";
import { useSyncExternalStore } from "react";
import { currentTheme, onThemeChange, setTheme, THEMES } from "@/lib/client/theme.ts";

const LOOKS = {
  system: { name: "System", icon: <Monitor /> },
  light: { name: "Light", icon: <Sun /> },
  dark: { name: "Dark", icon: <Moon /> },
};

export function ThemeChoice() {
  const current = useSyncExternalStore(onThemeChange, currentTheme, () => undefined);
  return (
    <fieldset aria-label="Appearance" className="grid grid-cols-3 gap-2">
      {THEMES.map((theme) => (
        <label
          key={theme}
          className="relative flex flex-col items-center gap-1.5 rounded-xl border bg-raised py-3.5 font-medium text-sm transition-colors hover:border-edge has-checked:border-accent has-checked:bg-accent-soft has-checked:text-accent"
        >
          <input
            type="radio"
            name="theme"
            checked={theme === current}
            onChange={() => setTheme(theme)}
            className="absolute inset-0 size-full cursor-pointer appearance-none rounded-xl"
          />
          {LOOKS[theme].icon}
          {LOOKS[theme].name}
        </label>
      ))}
    </fieldset>
  );
}
