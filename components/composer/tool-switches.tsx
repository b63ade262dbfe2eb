import Link from "next/link";
import { Fragment, type ReactNode, useRef, useState } from "react";
import { ConnectNotice, useConnections } from "@/components/settings/mcp-connect.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import type { OptionChanges } from "@/lib/client/chat/transcript.ts";
import { plural } from "@/lib/client/format.ts";
import { useMe } from "@/lib/client/me.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ToolList } from "@/lib/protocol/chat-tools.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import { groupsOf } from "./tool-groups.ts";

export type Switches = Pick<OptionChanges, "toolsOff" | "serversOff" | "memory">;
type Change = (before: Switches) => Switches;

/** The switches of a chat, or of a project. */
type Kept = {
  stored: Switches;
  /** Asked just before a change, so that it switches nothing back on that another tab has switched off. */
  latest(): Promise<Switches>;
  save(changes: Switches): Promise<void>;
};

const switchNames =
  (list: "toolsOff" | "serversOff", names: string[], on: boolean): Change =>
  (before) => {
    const off = [...(before[list] ?? []).filter((name) => !names.includes(name)), ...(on ? [] : names)];
    return { [list]: off.length > 0 ? off : null };
  };

/** A switch shows its new state at once, and goes back if that was not stored. Changes are saved in their order. */
function useSwitches({ stored, latest, save }: Kept): {
  shown: Switches;
  error?: string;
  change(change: Change): void;
} {
  const [unsaved, setUnsaved] = useState<Change[]>([]);
  const [error, setError] = useState<string>();
  const saving = useRef(Promise.resolve());
  return {
    shown: unsaved.reduce<Switches>((before, change) => Object.assign(before, change(before)), { ...stored }),
    error,
    change(change) {
      setError(undefined);
      setUnsaved((all) => [...all, change]);
      saving.current = saving.current
        .then(async () => save(change(await latest())))
        .catch((failure: unknown) => setError(messageOf(failure)))
        .then(() => setUnsaved((all) => all.slice(1)));
    },
  };
}

export function ToolSwitches({ toolsUrl, onLeave, ...kept }: Kept & { toolsUrl: string; onLeave(): void }): ReactNode {
  const remote = useRemote<ToolList>(toolsUrl);
  const toConnect = useConnections().value?.servers.filter(({ state }) => state !== "connected");
  const isMemoryOn = useMe().value?.preferences.memory !== false;
  const { shown, error, change } = useSwitches(kept);
  const { toolsOff, serversOff, memory } = shown;

  return (
    <>
      {error && (
        <Notice tone="error" className="sticky top-2 z-10">
          {error}
        </Notice>
      )}
      <Switch
        label="Memory"
        hint={
          <>
            {isMemoryOn
              ? "It knows your memories, can add to them, and can search your other chats."
              : "It is off for all your chats."}{" "}
            <Link href="/settings/memory" prefetch={false} className="link" onClick={onLeave}>
              Memory settings
            </Link>
          </>
        }
        checked={isMemoryOn && memory !== false}
        disabled={!isMemoryOn}
        onChange={(on) => change(() => ({ memory: on ? null : false }))}
      />
      <Loaded remote={remote}>
        {({ tools, servers }) => (
          <>
            {groupsOf(tools).map(({ label, hint, tools: names }) => (
              <Switch
                key={label}
                label={label}
                hint={hint}
                checked={tools.some(({ name }) => names.includes(name) && !toolsOff?.includes(name))}
                onChange={(on) => change(switchNames("toolsOff", names, on))}
              />
            ))}
            {servers.length > 0 && (
              <fieldset className="wrap-anywhere space-y-4 border-t">
                <legend className="pr-2 text-muted text-sm">MCP servers</legend>
                {servers.map((server) => {
                  const count = tools.filter((tool) => tool.server === server).length;
                  const connection = toConnect?.find(({ name }) => name === server);
                  return (
                    <Fragment key={server}>
                      {(count > 0 || !connection) && (
                        <Switch
                          label={server}
                          hint={count > 0 ? plural(count, "tool") : "It offers no tools now."}
                          checked={!serversOff?.includes(server)}
                          onChange={(on) => change(switchNames("serversOff", [server], on))}
                        />
                      )}
                      {connection && <ConnectNotice {...connection} />}
                    </Fragment>
                  );
                })}
              </fieldset>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
