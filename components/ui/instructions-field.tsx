import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import { Button } from "./button.tsx";
import { TextArea } from "./fields.tsx";

type Props = {
  label: string;
  hideLabel?: boolean;
  placeholder: string;
  hint?: string;
  stored: string;
  /** The key under which the browser keeps what is not saved yet. */
  keptAs: `${string}#${string}`;
  /** What takes a PATCH of `instructions`, for when the page is closing and `onSave` would be cut off. */
  path: string;
  onSave(instructions: string): Promise<unknown>;
};

/** It saves when it is left, and keeps what was typed until the server has it. */
export function InstructionsField({ stored, keptAs, path, onSave, ...words }: Props): ReactNode {
  const [typed, setTyped] = useKeptText(keptAs);
  const [saved, setSaved] = useState<string>();
  const { busy, error, run } = useAction();
  const text = typed ?? stored;
  const changed = text !== stored;

  async function store(): Promise<void> {
    await onSave(text);
    setSaved(text);
  }
  const save = () => changed && run(store);

  const forget = useEffectEvent(() => setTyped(undefined));
  useEffect(() => void (typed === stored && forget()), [typed, stored]);
  // Leaving the page is leaving the field, though the browser does not say so.
  useEffect(() => {
    if (!changed) return;
    const saveAtLast = () =>
      api(path, { method: "PATCH", body: { instructions: text }, keepalive: true }).catch(() => {});
    addEventListener("pagehide", saveAtLast);
    return () => removeEventListener("pagehide", saveAtLast);
  }, [changed, text, path]);

  return (
    <div className="flex flex-col gap-3">
      <TextArea
        {...words}
        dir="auto"
        rows={5}
        error={error}
        value={text}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={save}
      />
      <div className="flex items-center justify-end gap-3">
        <span role="status" className="text-[0.8125rem] text-muted">
          {saved === text && "Saved"}
        </span>
        <Button size="sm" variant="primary" busy={busy} disabled={!changed} onClick={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
