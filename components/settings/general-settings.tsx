"use client";
import type { ReactNode } from "react";
import { InstructionsField } from "@/components/ui/instructions-field.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { ThemePicker } from "@/components/ui/theme-picker.tsx";
import { savePreferences, useMe } from "@/lib/client/me.ts";
import type { OnDisconnect } from "@/lib/protocol/messages.ts";
import { usePreference } from "./use-preference.ts";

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
              <InstructionsField
                label="Instructions for all chats"
                placeholder="For example: Be brief, and use metric units."
                hint="The model follows these in all your chats. You can add more for one chat in its menu."
                stored={preferences.instructions ?? ""}
                keptAs="#instructions"
                path="/api/me"
                onSave={(instructions) => savePreferences({ instructions })}
              />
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
