"use client";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { type BrowserState, readBrowserState } from "@/lib/client/push/this-browser.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { PushOverview } from "@/lib/protocol/push.ts";
import { OtherDevices } from "./other-devices.tsx";
import { ThisDevice } from "./this-device.tsx";

export function NotificationSettings(): ReactNode {
  const server = useRemote<PushOverview>("/api/push");
  // Read like the server's side, so also on coming back from the browser's own settings.
  const browser = useRemote<BrowserState>("this browser's notifications", { fetcher: readBrowserState });
  const reload = (): Promise<unknown> => Promise.all([server.reload(), browser.reload()]);
  const value = server.value && browser.value && { ...server.value, ...browser.value };
  const isThis = ({ endpoint }: { endpoint: string }): boolean => endpoint === value?.endpoint;
  const others = value?.devices.filter((device) => !isThis(device)) ?? [];
  return (
    <>
      <Section
        title="Notifications"
        description="Hear when a chat that you are not looking at needs you, or has its answer. Each device has its own switch."
      >
        <Loaded remote={{ value, error: value ? undefined : server.error, reload }}>
          {({ publicKey, obstacle, devices }) => (
            <ThisDevice publicKey={publicKey} obstacle={obstacle} device={devices.find(isThis)} reload={reload} />
          )}
        </Loaded>
      </Section>
      {others.length > 0 && <OtherDevices devices={others} reload={reload} />}
      <Section title="Install Saywhen" description="It then has its own icon and window, like any other app.">
        <ul className="list-disc space-y-1 pl-5 text-sm">
          <li>In Chrome or Edge, choose Install in the address bar or the browser's menu.</li>
          <li>On an iPhone or iPad, tap Share, then Add to Home Screen.</li>
          <li>In Safari on a Mac, choose File, then Add to Dock.</li>
        </ul>
      </Section>
    </>
  );
}
