"use client";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { plural } from "@/lib/client/format.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { McpServerState } from "@/lib/protocol/mcp.ts";
import { Disclosure } from "./parts.tsx";

type Switches = Record<string, boolean>;
type Props = Pick<McpServerState, "tools"> & { onSwitch(tools: Switches): Promise<unknown> };

export function McpToolList({ tools, onSwitch }: Props): ReactNode {
  const { error, run } = useAction();
  const onCount = tools.filter(({ enabled }) => enabled).length;
  const summary = plural(tools.length, "tool") + (onCount < tools.length ? `, ${tools.length - onCount} off` : "");
  const change = (switches: Switches) => run(() => onSwitch(switches));
  const setAll = (enabled: boolean) => change(Object.fromEntries(tools.map(({ name }) => [name, enabled])));

  return (
    <Disclosure summary={summary}>
      {tools.length > 1 && (
        <div className="flex gap-2">
          <Button size="sm" onClick={() => setAll(true)}>
            All on
          </Button>
          <Button size="sm" onClick={() => setAll(false)}>
            All off
          </Button>
        </div>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      <ul className="flex flex-col gap-2.5">
        {tools.map(({ name, description, autoApproved, enabled }) => (
          <li key={name} className="wrap-anywhere [&_label]:font-mono [&_label]:font-normal">
            <Switch
              label={name}
              hint={
                <>
                  <span className="line-clamp-3">{description}</span>
                  {autoApproved && <Badge tone="warn">Runs without asking</Badge>}
                </>
              }
              checked={enabled}
              onChange={(on) => change({ [name]: on })}
            />
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
