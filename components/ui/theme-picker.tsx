"use client";
import { Monitor, Moon, Sun } from "lucide-react";
import { useSyncExternalStore } from "react";
import { currentTheme, onThemeChange, setTheme, THEMES } from "@/lib/client/theme.ts";
import { IconButton } from "./button.tsx";

const CHOICES = {
  system: { label: "System theme", icon: <Monitor /> },
  light: { label: "Light theme", icon: <Sun /> },
  dark: { label: "Dark theme", icon: <Moon /> },
};

export function ThemePicker() {
  const current = useSyncExternalStore(onThemeChange, currentTheme, () => undefined);
  return (
    <fieldset aria-label="Theme" className="inline-flex">
      {THEMES.map((theme) => (
        <IconButton
          key={theme}
          size="sm"
          label={CHOICES[theme].label}
          aria-pressed={theme === current}
          onClick={() => setTheme(theme)}
          className="aria-pressed:bg-wash aria-pressed:text-ink"
        >
          {CHOICES[theme].icon}
        </IconButton>
      ))}
    </fieldset>
  );
}
