"use client";
import { Ellipsis } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef, useState } from "react";
import { type IconButtonProps, iconButtonClass } from "./button.tsx";
import { cx } from "./cx.ts";
import type { MenuItem } from "./menu-popup.tsx";
import { overlayOnDemand } from "./overlay-on-demand.tsx";

export type { MenuItem };

const MenuPopup = overlayOnDemand(() => import("./menu-popup.tsx"));

type Props = ComponentProps<"button"> & { label: string; items: MenuItem[] };

/** A button with a menu, whose code loads on first use. `label` names the menu. */
export function MenuButton({ label, items, ...button }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLButtonElement>(null);
  return (
    <span className="relative inline-flex">
      <button
        ref={ref}
        type="button"
        aria-haspopup="menu"
        aria-expanded={open}
        onPointerEnter={MenuPopup.preload}
        onClick={() => setOpen(!open)}
        {...button}
      />
      {open && ref.current && (
        <MenuPopup label={label} items={items} opener={ref.current} onClose={() => setOpen(false)} />
      )}
    </span>
  );
}

/** A menu behind an icon. `children` replaces the three dots. */
export function Menu({ variant, size, className, children, ...props }: IconButtonProps & Props): ReactNode {
  const look = cx(iconButtonClass({ variant, size }), className);
  return (
    <MenuButton aria-label={props.label} title={props.label} className={look} {...props}>
      {children ?? <Ellipsis />}
    </MenuButton>
  );
}
