import type { ComponentProps, ReactNode } from "react";
import { cx } from "./cx.ts";
import { Spinner } from "./states.tsx";

const VARIANTS = {
  primary: "bg-ink text-paper hover:bg-ink/85",
  secondary: "border border-edge/40 bg-raised hover:border-edge",
  ghost: "text-muted hover:bg-wash hover:text-ink",
  danger: "bg-danger text-paper hover:bg-danger/85",
  stop: "bg-stop text-paper hover:bg-stop/90",
};
const SIZES = { sm: "h-8 gap-1.5 px-2.5 text-[0.8125rem]", md: "h-9 gap-2 px-3.5 text-sm" };
const BASE =
  "inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-lg font-medium transition-colors disabled:pointer-events-none disabled:opacity-40";

type Look = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES };

/** For a link that should look like a button. */
export const buttonClass = ({ variant = "secondary", size = "md" }: Look = {}): string =>
  cx(BASE, VARIANTS[variant], SIZES[size]);

export const iconButtonClass = ({ variant = "ghost", size = "md" }: Look = {}): string =>
  cx(BASE, VARIANTS[variant], size === "sm" ? "size-7 pointer-coarse:size-9" : "size-9");

type ButtonProps = ComponentProps<"button"> & Look & { busy?: boolean };

export function Button({ variant, size, busy, disabled, className, children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={cx(buttonClass({ variant, size }), className)}
      {...props}
    >
      {busy && <Spinner />}
      {children}
    </button>
  );
}

export type IconButtonProps = ComponentProps<"button"> & Look & { label: string };

export function IconButton({ label, variant, size, className, ...props }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cx(iconButtonClass({ variant, size }), className)}
      {...props}
    />
  );
}
