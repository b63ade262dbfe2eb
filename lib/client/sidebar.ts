// In a wide window the sidebar stands beside the page and can be collapsed. In a narrow one it is a drawer.
import { keepInCookie } from "./cookies.ts";
import { createStore } from "./store.ts";

export const SIDEBAR_COOKIE = "saywhen-sidebar";
export const WIDE_WINDOW = "(min-width: 48rem)";

export const drawerOpen = createStore(false);
/** Undefined until it is changed in this tab. Until then the cookie holds. */
export const sidebarCollapsed = createStore<boolean | undefined>(undefined);

export function showSidebar(shown: boolean): void {
  if (matchMedia(WIDE_WINDOW).matches) {
    sidebarCollapsed.set(!shown);
    keepInCookie(SIDEBAR_COOKIE, shown ? "open" : "collapsed");
  } else drawerOpen.set(shown);
}
