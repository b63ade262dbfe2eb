import type { ReactNode } from "react";

type Choice = { name: string; label: string; note?: string };

type ChecklistProps = { choices: Choice[]; chosen: string[]; onChange(chosen: string[]): void };

export function Checklist({ choices, chosen, onChange }: ChecklistProps): ReactNode {
  return (
    <div className="max-h-48 overflow-y-auto rounded-lg border px-3 py-1 empty:hidden">
      {choices.map(({ name, label, note }) => (
        <label key={name} className="flex items-center gap-2.5 py-1.5 text-sm">
          <input
            type="checkbox"
            className="size-4 shrink-0"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, name] : chosen.filter((other) => other !== name))
            }
          />
          <span className="wrap-anywhere">
            {label} <span className="text-muted text-xs">{note}</span>
          </span>
        </label>
      ))}
    </div>
  );
}
