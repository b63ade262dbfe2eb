import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";

const entriesOf = (input: unknown): [string, unknown][] => Object.entries(input ?? {});

/** Enough of a call's input to tell it from its neighbours. */
export function gistOf(input: unknown): string {
  const simple = entriesOf(input).filter(([, value]) => typeof value !== "object");
  const [name, value] = simple.find(([, value]) => typeof value === "string") ?? simple[0] ?? [];
  if (name === undefined) return "";
  return typeof value === "string" ? value.slice(0, 200).trim().replace(/\n.*/s, " …") : `${name}: ${value}`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with one.
const COLOUR_CODES = /\x1b\[[\d;]*m/g;
const REORDERING_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** Marks that reorder text are spelt out, so that what is approved is what was read. */
function readable(value: unknown): string {
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
  return text.replace(COLOUR_CODES, "").replace(REORDERING_MARKS, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

/** With `fromEnd`, a long value shows its last lines. */
export function Value({ label, value, fromEnd }: { label: string; value: unknown; fromEnd?: boolean }): ReactNode {
  return (
    <div>
      <p className="wrap-anywhere mb-1 text-muted text-xs">{label}</p>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long value scrolls, also by keyboard.
        tabIndex={0}
        className={cx("max-h-64 overflow-y-auto rounded-lg bg-panel", fromEnd && "flex flex-col-reverse")}
      >
        <pre className="wrap-anywhere whitespace-pre-wrap px-2.5 py-1.5 text-[0.8125rem]/5">
          {readable(value) || " "}
        </pre>
      </div>
    </div>
  );
}

export function CallInput({ input }: { input: unknown }): ReactNode {
  const entries = entriesOf(input);
  if (entries.length === 0) return <p className="text-muted">This call has no input.</p>;
  return entries.map(([name, value]) => <Value key={name} label={name} value={value} />);
}
