"use client";
import { Ellipsis } from "lucide-react";
import { lazy, type ReactNode, Suspense, useRef, useState } from "react";
import { IconButton, type IconButtonProps } from "./button.tsx";

/** With `download`, the item saves the file at that address. */
export type MenuItem = { label: string; icon?: ReactNode; danger?: boolean; onSelect?(): void; download?: string };

const loadPopup = () => import("./menu-popup.tsx");
const MenuPopup = lazy(loadPopup);

/** An icon button with a menu, whose code loads on first use. `children` replaces the three dots. */
export function Menu({ items, children, ...button }: IconButtonProps & { items: MenuItem[] }) {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  return (
    <span className="relative inline-flex">
      <IconButton
        ref={ref}
        aria-haspopup="menu"
        aria-expanded={open}
        onPointerEnter={loadPopup}
        onClick={() => setOpen(!open)}
        {...button}
      >
        {children ?? <Ellipsis />}
      </IconButton>
      {open && ref.current && (
        <Suspense>
          <MenuPopup label={button.label} items={items} opener={ref.current} onClose={() => setOpen(false)} />
        </Suspense>
      )}
    </span>
  );
}
