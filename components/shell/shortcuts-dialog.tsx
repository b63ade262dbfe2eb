import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Keys } from "@/components/ui/keys.tsx";

const SHORTCUTS = [
  ["Stop the answer", "Esc"],
  ["Send, even while an answer is being written", "Enter"],
  ["Send once the answer is finished", "Alt Enter"],
  ["New line", "Shift Enter"],
  ["New chat", "Mod Shift O"],
  ["Search all chats, or start one in a project", "Mod K"],
  ["Show or hide the sidebar", "Mod Shift S"],
  ["Summarise older messages for the model", "/compact"],
  ["Show these shortcuts", "Mod /"],
] as const;

export default function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="divide-y text-sm">
        {SHORTCUTS.map(([action, keys]) => (
          <div key={keys} className="flex items-center justify-between gap-4 py-2">
            <dt>{action}</dt>
            <dd className="rounded-md border bg-raised px-2 py-0.5">
              <Keys>{keys}</Keys>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
