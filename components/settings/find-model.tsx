import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields.tsx";

type Props = {
  query: string;
  onChange(query: string): void;
  found: number;
  /** How many of them the list shows, if not all. */
  shown?: number;
};

/** The search field above a long list of models. Enter in it submits no form. */
export function FindModel({ query, onChange, found, shown = found }: Props): ReactNode {
  return (
    <TextField
      label="Find a model"
      hideLabel
      type="search"
      placeholder="Find a model"
      value={query}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      hint={found > shown ? `The first ${shown} of ${found}.` : found === 0 && "None matches."}
    />
  );
}
