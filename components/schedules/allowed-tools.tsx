import { type ReactNode, useState } from "react";
import { groupsOf } from "@/components/composer/tool-groups.ts";
import { Checklist } from "@/components/ui/checklist.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ToolList } from "@/lib/protocol/chat-tools.ts";

/** What a built-in tool does, where the chat's menu of tools has plain words for it. */
const purposeOf = (name: string, { tools }: ToolList): string | undefined =>
  groupsOf(tools).find((group) => group.label !== name && group.tools.includes(name))?.label;

export function AllowedTools({ chosen, onChange }: { chosen: string[]; onChange(chosen: string[]): void }): ReactNode {
  const remote = useRemote<ToolList>("/api/tools");
  // A tool whose server is down stays in the list, so that it can be taken back.
  const [atFirst] = useState(chosen);
  const namesIn = ({ tools }: ToolList): string[] => [
    ...new Set([...atFirst, ...tools.filter(({ asks }) => asks).map(({ name }) => name)]),
  ];
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium text-sm">Tools that run without asking</legend>
      <Loaded remote={remote}>
        {(list) => (
          <Checklist
            choices={namesIn(list).map((name) => ({ name, label: name, note: purposeOf(name, list) }))}
            chosen={chosen}
            onChange={onChange}
          />
        )}
      </Loaded>
      <p className="text-[0.8125rem] text-muted">
        Nobody will be watching when these run. For any that you leave unticked, the run waits for your approval.
      </p>
    </fieldset>
  );
}
