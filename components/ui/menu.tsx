"use client";
import { Ellipsis } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { IconButton, type IconButtonProps } from "./button.tsx";
import { overlayOnDemand } from "./overlay-on-demand.tsx";

/** With `download`, the item saves the file at that address. */
export type MenuItem = { label: string; icon?: ReactNode; danger?: boolean; onSelect?(): void; download?: string };

const MenuPopup = overlayOnDemand(() => import("./menu-popup.tsx"));

/** An icon button with a menu, whose code loads on first use. `children` replaces the three dots. */
export function Menu({ items, children, ...button }: IconButtonProps & { items: MenuItem[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  return (
    <span className="relative inline-flex">
      <IconButton
        ref={ref}
        aria-haspopup="menu"
        aria-expanded={open}
        onPointerEnter={MenuPopup.preload}
        onClick={() => setOpen(!open)}
        {...button}
      >
        {children ?? <Ellipsis />}
      </IconButton>
      {open && ref.current && (
        <MenuPopup label={button.label} items={items} opener={ref.current} onClose={() => setOpen(false)} />
      )}
    </span>
  );
}
