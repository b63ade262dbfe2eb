import { keepInCookie } from "./cookies.ts";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const THEME_COOKIE = "saywhen-theme";

export const toTheme = (value: string | undefined): Theme => THEMES.find((theme) => theme === value) ?? "system";

export const currentTheme = (): Theme => toTheme(document.documentElement.dataset.theme);

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  keepInCookie(THEME_COOKIE, theme);
}

export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}
