import { Check } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type FocusEvent, Fragment, type ReactNode, useState } from "react";
import { cx } from "./cx.ts";

export type MenuItem = {
  label: string;
  icon?: ReactNode;
  danger?: boolean;
  /** Makes it one of a group of choices. */
  checked?: boolean;
  /** A line goes above it. */
  startsGroup?: boolean;
  onSelect?(): void;
  /** The item saves the file at this address. */
  download?: string;
};

type Props = { label: string; items: MenuItem[]; opener: HTMLElement; onClose(): void };

export default function MenuPopup({ label, items, opener, onClose }: Props): ReactNode {
  // Radix came too late to see the key that opened the menu, and would leave the focus on its frame.
  const [byKeyboard] = useState(() => opener.matches(":focus-visible"));
  function onFocus({ relatedTarget, currentTarget }: FocusEvent): void {
    if (byKeyboard && relatedTarget === opener) currentTarget.querySelector("a")?.focus();
  }
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      {/* The real button was there before this code loaded; this only says where the menu goes. */}
      <DropdownMenu.Trigger asChild>
        <span aria-hidden className="pointer-events-none absolute inset-0" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={opener.closest("dialog")}>
        <DropdownMenu.Content
          aria-label={label}
          aria-labelledby={undefined}
          align="end"
          loop
          sideOffset={4}
          collisionPadding={8}
          onFocus={onFocus}
          onEscapeKeyDown={() => opener.focus()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => opener.contains(event.target as Node) && event.preventDefault()}
          className="z-50 min-w-[max(12rem,var(--radix-dropdown-menu-trigger-width))] animate-appear rounded-xl border bg-raised p-1 text-sm shadow-float outline-none"
        >
          {items.map(({ label, icon, danger, checked, startsGroup, download, onSelect }) => (
            <Fragment key={label}>
              {startsGroup && <DropdownMenu.Separator className="-mx-1 my-1 border-t" />}
              <DropdownMenu.Item
                {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
                asChild
                onSelect={() => {
                  opener.focus();
                  onSelect?.();
                }}
                className={cx(
                  "flex h-9 cursor-pointer items-center gap-2.5 rounded-lg px-2.5 outline-none data-highlighted:bg-wash",
                  danger ? "text-danger" : "[&>svg]:text-muted",
                )}
              >
                <a href={download} download={download ? true : undefined}>
                  {icon}
                  {label}
                  {checked && <Check className="ml-auto" />}
                </a>
              </DropdownMenu.Item>
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
