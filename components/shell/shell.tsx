"use client";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { cx } from "@/components/ui/cx.ts";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { keepDraftsFor } from "@/lib/client/drafts.ts";
import { useOpenChat } from "@/lib/client/navigation.ts";
import { guardGestures } from "@/lib/client/one-gesture.ts";
import { keepPageFor } from "@/lib/client/page-user.ts";
import { useServiceWorker } from "@/lib/client/push/use-service-worker.ts";
import { shortcutsOpen, useShortcut } from "@/lib/client/shortcuts.ts";
import { drawerOpen, showSidebar, sidebarCollapsed, WIDE_WINDOW } from "@/lib/client/sidebar.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { Sidebar } from "../sidebar/sidebar.tsx";

const ShortcutsDialog = overlayOnDemand(() => import("./shortcuts-dialog.tsx"));

type Props = { userId: string; userName?: string; startsCollapsed: boolean; children: ReactNode };

/** The sidebar, which is a drawer on a phone, beside a page. The page scrolls its own content. */
export function Shell({ userId, userName, startsCollapsed, children }: Props): ReactNode {
  // Before any page reads a draft, which it does while it renders.
  keepDraftsFor(userId);
  // Before the effects in which views send their first requests.
  useLayoutEffect(() => keepPageFor(userId), [userId]);
  useEffect(guardGestures, []);
  useServiceWorker();
  const open = useStore(drawerOpen);
  const collapsed = useStore(sidebarCollapsed) ?? startsCollapsed;
  const openChat = useOpenChat();
  const drawer = useRef<HTMLElement>(null);
  const listingShortcuts = useStore(shortcutsOpen);
  useShortcut("/", () => shortcutsOpen.set(!listingShortcuts));
  useShortcut("o", () => openChat(), { shift: true });
  useShortcut("s", () => showSidebar(matchMedia(WIDE_WINDOW).matches ? collapsed : !open), { shift: true });
  useEffect(() => (open ? holdDrawer(drawer.current) : undefined), [open]);

  return (
    <div data-sidebar={collapsed ? "collapsed" : "open"} className="fixed inset-0 flex">
      <a
        href="#main"
        className="sr-only z-40 rounded-lg bg-raised focus:not-sr-only focus:absolute focus:m-2 focus:p-2"
      >
        Skip the sidebar
      </a>
      {open && <div aria-hidden className="fixed inset-0 z-20 bg-scrim" onClick={() => drawerOpen.set(false)} />}
      <nav
        ref={drawer}
        aria-label="Sidebar"
        className={cx(
          "flex w-68 shrink-0 flex-col border-r bg-panel max-md:fixed max-md:inset-y-0 max-md:z-30 max-md:w-76",
          open ? "transition-transform" : "max-md:invisible max-md:-translate-x-full",
          collapsed && "md:hidden",
        )}
      >
        <Sidebar userName={userName} />
      </nav>
      <main id="main" inert={open} className="relative flex min-w-0 grow flex-col">
        {children}
      </main>
      {listingShortcuts && <ShortcutsDialog onClose={() => shortcutsOpen.set(false)} />}
    </div>
  );
}

/** Moves the focus into the open drawer and back, and closes it on Esc or when the window grows wide. */
function holdDrawer(drawer: HTMLElement | null): () => void {
  const listening = new AbortController();
  const close = () => drawerOpen.set(false);
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    close();
  };
  drawer?.querySelector("button")?.focus();
  document.addEventListener("keydown", onKey, { signal: listening.signal });
  matchMedia(WIDE_WINDOW).addEventListener("change", close, { signal: listening.signal });
  return () => {
    listening.abort();
    document.querySelector<HTMLElement>("main header button")?.focus();
  };
}
