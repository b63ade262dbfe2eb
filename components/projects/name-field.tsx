import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields.tsx";
import { PROJECT_LIMITS } from "@/lib/protocol/project-limits.ts";

export function NameField({ name }: { name?: string }): ReactNode {
  return (
    <TextField
      label="Name"
      name="name"
      dir="auto"
      required
      pattern=".*\S.*"
      title="A name needs more than spaces."
      autoComplete="off"
      defaultValue={name}
      maxLength={PROJECT_LIMITS.name}
      onFocus={(event) => event.target.select()}
    />
  );
}
