"use client";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EveryCharacter } from "@/components/chat/call-values.tsx";
import { usePreference } from "@/components/settings/use-preference.ts";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Card, ProgressBar, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api, hasStatus } from "@/lib/client/api.ts";
import { plural } from "@/lib/client/format.ts";
import { useMe } from "@/lib/client/me.ts";
import type { Memory, MemoryList } from "@/lib/protocol/memory.ts";
import { LONGEST_MEMORY } from "@/lib/protocol/memory-limits.ts";
import { memoryPath, useMemories } from "./use-memories.ts";

function MemorySwitch({ stored }: { stored: boolean }): ReactNode {
  const [isOn, change] = usePreference("memory", stored);
  return (
    <Switch
      label="Use memory"
      hint="When this is off, no chat is given your memories, makes new ones or searches your other chats. What is stored stays. To switch it off for one chat, use Tools under the message box."
      checked={isOn !== false}
      onChange={change}
    />
  );
}

type EditorProps = { memory?: Memory; reload(): Promise<unknown>; onClose(): void };

function Editor({ memory, reload, onClose }: EditorProps): ReactNode {
  const [text, setText] = useState(memory?.text ?? "");
  const over = text.trim().length - LONGEST_MEMORY;
  const save = (): Promise<unknown> =>
    api(memoryPath(memory?.id), { method: memory ? "PATCH" : "POST", body: { text } }).finally(reload);
  return (
    <FormDialog title={memory ? "Change this memory" : "Add a memory"} action="Save" onSubmit={save} onClose={onClose}>
      <TextArea
        label="What to remember"
        dir="auto"
        required
        placeholder="For example: Lives in Lisbon, and prefers metric units."
        hint={`One fact, in up to ${LONGEST_MEMORY} characters.`}
        error={over > 0 ? `That is ${plural(over, "character")} too long.` : undefined}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
    </FormDialog>
  );
}

function Size({ memories, used, size }: MemoryList): ReactNode {
  return (
    <div className="flex grow basis-48 flex-col gap-1.5 text-[0.8125rem] text-muted tabular-nums">
      <p>
        {used.toLocaleString()} of {size.toLocaleString()} characters used, in {memories.length}{" "}
        {memories.length === 1 ? "memory" : "memories"}
      </p>
      <ProgressBar label="Memory used" value={used / size} />
    </div>
  );
}

export function MemorySettings(): ReactNode {
  const me = useMe();
  const remote = useMemories();
  const [open, setOpen] = useState<{ dialog: "edit" | "delete"; memory?: Memory }>();
  const close = (): void => setOpen(undefined);

  async function remove(memory?: Memory): Promise<void> {
    await api(memoryPath(memory?.id), { method: "DELETE" }).catch((error: unknown) => {
      // Another tab was quicker.
      if (!hasStatus(error, 404)) throw error;
    });
    await remote.reload();
  }

  return (
    <>
      <Section title="Memory" description="Short facts about you, which the model is given in each of your chats.">
        <Loaded remote={me}>
          {({ preferences }) => (
            <Card>
              <MemorySwitch stored={preferences.memory ?? true} />
            </Card>
          )}
        </Loaded>
      </Section>
      <Section
        title="What is remembered"
        action={
          <Button onClick={() => setOpen({ dialog: "edit" })}>
            <Plus />
            Add a memory
          </Button>
        }
      >
        <Loaded remote={remote}>
          {(list) => (
            <>
              <Card>
                {list.memories.length === 0 && (
                  <EmptyState title="Nothing yet">Add a memory here, or say “Remember that…” in a chat.</EmptyState>
                )}
                {list.memories.toReversed().map((memory) => (
                  <div key={memory.id} className="flex items-center gap-1.5 py-2.5!">
                    <p dir="auto" className="wrap-anywhere min-w-0 grow text-sm">
                      <EveryCharacter text={memory.text} />
                    </p>
                    <IconButton
                      label={`Change “${memory.text}”`}
                      title="Change"
                      size="sm"
                      onClick={() => setOpen({ dialog: "edit", memory })}
                    >
                      <Pencil />
                    </IconButton>
                    <IconButton
                      label={`Delete “${memory.text}”`}
                      title="Delete"
                      size="sm"
                      onClick={() => setOpen({ dialog: "delete", memory })}
                    >
                      <Trash2 />
                    </IconButton>
                  </div>
                ))}
              </Card>
              <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
                <Size {...list} />
                {/* Even with an empty list, since it also erases what is kept only for Undo. */}
                <Button size="sm" onClick={() => setOpen({ dialog: "delete" })}>
                  Delete all
                </Button>
              </div>
            </>
          )}
        </Loaded>
      </Section>
      {open?.dialog === "edit" && <Editor memory={open.memory} reload={remote.reload} onClose={close} />}
      {open?.dialog === "delete" && (
        <ConfirmDialog
          title={open.memory ? "Delete this memory?" : "Delete all memories?"}
          description={`${open.memory ? `“${open.memory.text}” will not be given to` : "None of them will be given to"} any chat again. What was said in a chat stays in that chat. This cannot be undone.`}
          action={open.memory ? "Delete" : "Delete all"}
          onConfirm={() => remove(open.memory)}
          onClose={close}
        />
      )}
    </>
  );
}
