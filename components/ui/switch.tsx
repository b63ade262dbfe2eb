"use client";
import { type ReactNode, useId } from "react";

type SwitchProps = {
  label: string;
  /** Shows the switch alone. */
  hideLabel?: boolean;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
};

export function Switch({ label, hideLabel, hint, checked, disabled, onChange }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className="flex items-start justify-between gap-4">
      <div className={hideLabel ? "sr-only" : "min-w-0"}>
        <label htmlFor={id} className="font-medium text-sm">
          {label}
        </label>
        <p id={`${id}-hint`} className="text-[0.8125rem] text-muted">
          {hint}
        </p>
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={checked}
        aria-describedby={hint ? `${id}-hint` : undefined}
        disabled={disabled}
        onClick={() => onChange(!checked)}
        className="group h-6 w-10 shrink-0 rounded-full bg-edge p-0.5 transition-colors disabled:opacity-40 aria-checked:bg-accent"
      >
        <span className="block size-5 rounded-full bg-paper transition-transform group-aria-checked:translate-x-4" />
      </button>
    </div>
  );
}
