"use client";
import { Download, Upload } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef } from "react";
import { Button, buttonClass } from "@/components/ui/button.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { importChats, importState } from "@/lib/client/import-chats.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { ImportStatus } from "./import-status.tsx";

function Row({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow basis-64 text-sm">
        <h3 className="font-medium">{title}</h3>
        <p className="mt-0.5 text-muted">{children}</p>
      </div>
      {action}
    </div>
  );
}

export function DataSettings(): ReactNode {
  const state = useStore(importState);
  const picker = useRef<HTMLInputElement>(null);

  function start({ target }: ChangeEvent<HTMLInputElement>): void {
    const file = target.files?.[0];
    if (file) importChats(file);
    // Otherwise choosing the same file again would be no change.
    target.value = "";
  }
  return (
    <Section title="Your data" description="Take your chats with you, or bring them here from another app.">
      <Card>
        <Row
          title="Export"
          action={
            <a href="/api/export" download className={buttonClass()}>
              <Download />
              Export all chats
            </a>
          }
        >
          One JSON file with every branch, option and file, and your own instructions and preferences. To export a
          single chat, use its menu in the sidebar.
        </Row>
        <div className="flex flex-col gap-4">
          <Row
            title="Import"
            action={
              <Button disabled={"cancel" in state} onClick={() => picker.current?.click()}>
                <Upload />
                Import a file
              </Button>
            }
          >
            The zip or conversations.json that ChatGPT or Claude sends you when you export your data, or a JSON export
            from Open WebUI, LibreChat or Saywhen. For many chats of LibreChat, put their files into one zip. Importing
            twice makes no copies.
          </Row>
          <input ref={picker} type="file" accept=".zip,.json" hidden onChange={start} />
          <ImportStatus state={state} />
        </div>
      </Card>
    </Section>
  );
}
