"use client";
import { type ComponentProps, type ReactNode, useState } from "react";
import { TextField } from "@/components/ui/fields.tsx";

type Props = ComponentProps<typeof TextField> & { label: string };

/** A password that is being chosen. It can be shown, so it need not be typed twice. */
export function NewPasswordField({ hint = "At least 8 characters.", ...field }: Props): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <div className="relative">
      <TextField
        type={shown ? "text" : "password"}
        required
        minLength={8}
        autoComplete="new-password"
        autoCapitalize="off"
        spellCheck={false}
        hint={hint}
        {...field}
      />
      <button
        type="button"
        onClick={() => setShown(!shown)}
        className="absolute -top-0.5 right-0 h-6 rounded-md px-1 text-[0.8125rem] text-muted hover:text-ink"
      >
        {shown ? "Hide" : "Show"}
      </button>
    </div>
  );
}
