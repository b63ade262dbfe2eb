"use client";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { ThemePicker } from "@/components/ui/theme-picker.tsx";
import { api } from "@/lib/client/api.ts";
import { savePreferences, useMe } from "@/lib/client/me.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import type { OnDisconnect } from "@/lib/protocol/messages.ts";
import { useAction } from "../../lib/client/use-action.ts";
import { usePreference } from "./use-preference.ts";

function Instructions({ stored }: { stored: string }): ReactNode {
  const [typed, setTyped] = useKeptText("#instructions");
  const [saved, setSaved] = useState<string>();
  const { busy, error, run } = useAction();
  const text = typed ?? stored;
  const changed = text !== stored;

  async function store(): Promise<void> {
    await savePreferences({ instructions: text });
    setSaved(text);
  }
  const save = () => changed && run(store);

  const forget = useEffectEvent(() => setTyped(undefined));
  useEffect(() => void (typed === stored && forget()), [typed, stored]);
  // Leaving the page is leaving the field, though the browser does not say so.
  useEffect(() => {
    if (!changed) return;
    const saveAtLast = () =>
      api("/api/me", { method: "PATCH", body: { instructions: text }, keepalive: true }).catch(() => {});
    addEventListener("pagehide", saveAtLast);
    return () => removeEventListener("pagehide", saveAtLast);
  }, [changed, text]);

  return (
    <div className="flex flex-col gap-3">
      <TextArea
        label="Instructions for all chats"
        dir="auto"
        rows={5}
        placeholder="For example: Be brief, and use metric units."
        hint="The model follows these in all your chats. You can add more for one chat in its menu."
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

function KeepRunning({ stored }: { stored: OnDisconnect }): ReactNode {
  const [onDisconnect, change] = usePreference("onDisconnect", stored);
  return (
    <Switch
      label="Keep running when I leave"
      hint="An answer goes on after you close or reload the tab, and so does its cost. You can change this for one chat in its menu."
      checked={onDisconnect === "continue"}
      onChange={(on) => change(on ? "continue" : "stop")}
    />
  );
}

export function GeneralSettings(): ReactNode {
  const me = useMe();
  return (
    <>
      <Section title="Chats" description="These apply only to you, on all your devices.">
        <Loaded remote={me}>
          {({ preferences }) => (
            <Card>
              <Instructions stored={preferences.instructions ?? ""} />
              <KeepRunning stored={preferences.onDisconnect} />
            </Card>
          )}
        </Loaded>
      </Section>
      <Section title="Appearance" description="This applies only to this browser.">
        <ThemePicker />
      </Section>
    </>
  );
}
