import type { ReactNode } from "react";
import { RowHead } from "@/components/settings/parts.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { removeDevice } from "@/lib/client/push/devices.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { Device } from "@/lib/protocol/push.ts";
import { MOST_DEVICES } from "@/lib/protocol/push-limits.ts";

const detailOf = ({ createdAt, showsText }: Device): string =>
  `Since ${new Date(createdAt).toLocaleDateString(undefined, { dateStyle: "medium" })} · ${showsText ? "shows" : "hides"} chat text`;

export function OtherDevices({ devices, reload }: { devices: Device[]; reload(): Promise<unknown> }): ReactNode {
  const { busy, error, run } = useAction();
  return (
    <Section title="Other devices" description={`These get your notifications. You can have ${MOST_DEVICES} in all.`}>
      <Card>
        {devices.map((device) => (
          <RowHead key={device.id} title={device.name} detail={detailOf(device)}>
            <Button
              size="sm"
              aria-label={`Remove ${device.name}`}
              onClick={() => busy || run(() => removeDevice(device).then(reload))}
            >
              Remove
            </Button>
          </RowHead>
        ))}
      </Card>
      {error && <Notice tone="error">{error}</Notice>}
    </Section>
  );
}
