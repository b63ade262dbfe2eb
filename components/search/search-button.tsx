"use client";
import { Search } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Keys } from "@/components/ui/keys.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { useShortcut } from "@/lib/client/shortcuts.ts";

const SearchDialog = overlayOnDemand(() => import("./search-dialog.tsx"));

export function SearchButton(): ReactNode {
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState("");
  function toggle(): void {
    setQuery("");
    setOpen(!open);
  }
  useShortcut("k", toggle);

  return (
    <>
      <button type="button" onPointerEnter={SearchDialog.preload} onClick={toggle} className={SIDEBAR_ROW}>
        <Search />
        <span className="grow">Search chats</span>
        <span aria-hidden className="pointer-coarse:hidden">
          <Keys>Mod K</Keys>
        </span>
      </button>
      {open && (
        <>
          <SearchDialog query={query} onQueryChange={setQuery} onClose={() => setOpen(false)} />
          <EarlyKeys onChange={setQuery} onClose={toggle} />
        </>
      )}
    </>
  );
}

/** Takes what is typed while the dialog loads, which would otherwise land in the message. */
function EarlyKeys({ onChange, onClose }: { onChange(query: string): void; onClose(): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement as HTMLElement | null;
    input.current?.focus();
    return () => before?.focus();
  }, []);
  // Not in the sidebar, which may be hidden.
  return createPortal(
    <input
      ref={input}
      aria-label="Loading search"
      className="sr-only"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onClose();
      }}
    />,
    document.body,
  );
}
