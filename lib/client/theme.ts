export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

/** A cookie lets the server draw the first frame in the right theme, with no script to wait for. */
export const THEME_COOKIE = "saywhen-theme";
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

export const toTheme = (value: string | undefined): Theme => THEMES.find((theme) => theme === value) ?? "system";

export const currentTheme = (): Theme => toTheme(document.documentElement.dataset.theme);

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API does not exist over plain HTTP.
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${COOKIE_SECONDS}; samesite=lax`;
}

export function onThemeChange(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}
