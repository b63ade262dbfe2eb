"use client";
import { Search } from "lucide-react";
import { lazy, Suspense, useLayoutEffect, useRef, useState } from "react";
import { SIDEBAR_ROW } from "@/components/shell/sidebar-row.ts";
import { Keys } from "@/components/ui/keys.tsx";
import { useShortcut } from "@/lib/client/shortcuts.ts";

const loadDialog = () => import("./search-dialog.tsx");
const SearchDialog = lazy(loadDialog);

export function SearchButton() {
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState("");
  function toggle() {
    setQuery("");
    setOpen(!open);
  }
  useShortcut("k", toggle);

  return (
    <>
      <button type="button" onPointerEnter={loadDialog} onClick={toggle} className={SIDEBAR_ROW}>
        <Search />
        <span className="grow">Search chats</span>
        <span aria-hidden className="pointer-coarse:hidden">
          <Keys>Mod K</Keys>
        </span>
      </button>
      {open && (
        <Suspense fallback={<EarlyKeys onChange={setQuery} onClose={toggle} />}>
          <SearchDialog query={query} onQueryChange={setQuery} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </>
  );
}

/** Takes what is typed while the dialog loads, which would otherwise land in the message, or with Esc stop a run. */
function EarlyKeys({ onChange, onClose }: { onChange(query: string): void; onClose(): void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement as HTMLElement | null;
    input.current?.focus();
    return () => before?.focus();
  }, []);
  return (
    <input
      ref={input}
      aria-label="Search chats"
      className="sr-only"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        onClose();
      }}
    />
  );
}
