import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { spellOut, splitUnseen } from "@/lib/protocol/unseen-characters.ts";

const entriesOf = (input: unknown): [string, unknown][] => Object.entries(input ?? {});
const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""));

/** Enough of a call's input to tell it from its neighbours. */
export function gistOf(input: unknown): string {
  const simple = entriesOf(input).filter(([, value]) => typeof value !== "object");
  const [name, value] = simple.find(([, value]) => typeof value === "string") ?? simple[0] ?? [];
  if (name === undefined) return "";
  return spellOut(
    typeof value === "string"
      ? value
          .slice(0, 200)
          .trim()
          .replace(/\r?\n.*/s, " …")
      : `${name}: ${value}`,
  );
}

/** Escapes are highlighted, which tells them from a backslash that was really written. */
export function EveryCharacter({ text }: { text: string }): ReactNode {
  return splitUnseen(text).map((piece, at) =>
    at % 2 === 0 ? (
      piece
    ) : (
      <mark key={at} title="Characters that would not show" className="rounded-sm bg-warn/20 text-ink">
        {piece}
      </mark>
    ),
  );
}

type BlockProps = { label: ReactNode; children: ReactNode; whole?: boolean; fromEnd?: boolean };

/** A long one scrolls, unless it is to be shown `whole`. With `fromEnd` it shows its last lines. */
export function Block({ label, children, whole, fromEnd }: BlockProps): ReactNode {
  return (
    <div>
      <p className="wrap-anywhere mb-1 whitespace-pre-wrap text-muted text-xs">{label}</p>
      <div
        tabIndex={whole ? undefined : 0}
        className={cx("rounded-lg bg-panel", !whole && "max-h-64 overflow-y-auto", fromEnd && "flex flex-col-reverse")}
      >
        <pre className="wrap-anywhere min-h-8 whitespace-break-spaces px-2.5 py-1.5 text-[0.8125rem]/5">{children}</pre>
      </div>
    </div>
  );
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes begin with one.
const COLOUR_CODES = /\x1b\[[\d;]*m/g;
const REORDERING_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** Something that a tool gave back. */
export function Value({ label, value, fromEnd }: { label: string; value: unknown; fromEnd?: boolean }): ReactNode {
  return (
    <Block label={label} fromEnd={fromEnd}>
      {asText(value).replace(COLOUR_CODES, "").replace(REORDERING_MARKS, spellOut)}
    </Block>
  );
}

export function CallInput({ input, whole }: { input: unknown; whole?: boolean }): ReactNode {
  const entries = entriesOf(input);
  if (entries.length === 0) return <p className="text-muted">This call has no input.</p>;
  return entries.map(([name, value]) => (
    <Block key={name} label={<EveryCharacter text={name} />} whole={whole}>
      <EveryCharacter text={asText(value)} />
    </Block>
  ));
}
