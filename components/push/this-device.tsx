import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Card } from "@/components/ui/layout.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { useMe } from "@/lib/client/me.ts";
import { deviceUrl, removeDevice } from "@/lib/client/push/devices.ts";
import { subscribe, unsubscribe } from "@/lib/client/push/this-browser.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { Device } from "@/lib/protocol/push.ts";

type Props = { publicKey: string; obstacle?: string; device?: Device; reload(): Promise<unknown> };

export function ThisDevice({ publicKey, obstacle, device, reload }: Props): ReactNode {
  const { busy, error, run } = useAction();
  const [isTested, setTested] = useState(false);
  const stopsOnLeaving = useMe().value?.preferences.onDisconnect === "stop";

  /** The controls stay enabled meanwhile, so that the keyboard keeps its place. */
  function act(work: () => Promise<unknown>): void {
    if (busy) return;
    setTested(false);
    void run(() => work().finally(reload));
  }

  return (
    <>
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      <Card aria-busy={busy}>
        <Switch
          label="Notify me on this device"
          hint={
            busy && !device
              ? "Waiting for your browser…"
              : "Notifications travel encrypted through your browser's push service, which learns when one is sent."
          }
          checked={Boolean(device)}
          disabled={Boolean(obstacle)}
          onChange={() => act(() => (device ? removeDevice(device).then(unsubscribe) : subscribe(publicKey)))}
        />
        {device && (
          <>
            <Switch
              label="Show chat text in notifications"
              hint="Adds the chat's title and the start of the answer or question. Anyone who sees your screen can read them."
              checked={device.showsText}
              onChange={(showsText) => act(() => api(deviceUrl(device), { method: "PATCH", body: { showsText } }))}
            />
            <div className="flex flex-wrap items-center gap-3">
              <Button
                size="sm"
                onClick={() => act(() => api(`${deviceUrl(device)}/test`, { body: {} }).then(() => setTested(true)))}
              >
                Send a test
              </Button>
              <p role="status" className="min-w-0 grow basis-48 text-[0.8125rem] text-muted empty:sr-only">
                {isTested && "Sent. If nothing appears, check Do Not Disturb and your device's notification settings."}
              </p>
            </div>
          </>
        )}
      </Card>
      {error && <Notice tone="error">{error}</Notice>}
      {device && stopsOnLeaving && (
        <Notice>
          An answer stops when you close its tab, and may when your phone locks. To let it finish, switch on “Keep
          running when I leave” in{" "}
          <Link href="/settings/general" prefetch={false} className="underline">
            General
          </Link>
          .
        </Notice>
      )}
    </>
  );
}
