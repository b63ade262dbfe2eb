import { Command } from "cmdk";
import { Check, Search } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loading, Notice } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { formatCount } from "@/lib/client/format.ts";
import { useModelCatalog } from "@/lib/client/me.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import { DEMO_PROVIDER } from "@/lib/protocol/providers.ts";

const ITEM =
  "flex h-9 cursor-pointer items-center gap-2.5 rounded-lg px-2.5 text-ink text-sm data-[selected=true]:bg-wash";
const GROUP = "text-muted text-xs **:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5";

type Props = { session: Session; current?: ModelChoice; title?: string; onChosen?(): void; onClose(): void };

export default function ModelPicker({ session, current, title, onChosen, onClose }: Props): ReactNode {
  const { value: catalog, error } = useModelCatalog();
  const [search, setSearch] = useState("");
  const choosing = useAction();
  const problem = choosing.error ?? error;

  const choose = (provider: string, model: string) =>
    choosing.run(async () => {
      await saveOptions(session, { provider, model });
      onClose();
      onChosen?.();
    });

  const typed = search.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const groups = (catalog?.providers ?? []).map((provider) => ({
    ...provider,
    models: provider.models.filter(({ id }) =>
      words.every((word) => `${provider.name} ${id}`.toLowerCase().includes(word)),
    ),
  }));
  // Not every server lists every model that it serves.
  const unlisted = typed !== "" && groups.every(({ models }) => models.length === 0);

  return (
    <Dialog title={title ?? "Choose a model"} bare onClose={onClose}>
      {title && <h2 className="px-4 pt-3 font-serif text-lg">{title}</h2>}
      <Command label="Search models" shouldFilter={false} vimBindings={false} loop>
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            value={search}
            onValueChange={setSearch}
            placeholder="Search models"
            className="h-12 min-w-0 grow outline-none"
          />
        </div>
        <Command.List label="Models" className="max-h-[50dvh] scroll-py-2 overflow-y-auto p-1.5">
          {groups.map(({ id: provider, name, models }) => (
            <Command.Group
              key={provider}
              value={provider}
              heading={models.length > 0 || unlisted ? name : undefined}
              className={GROUP}
            >
              {models.map(({ id, contextTokens }) => (
                <Command.Item
                  key={id}
                  value={`${provider} ${id}`}
                  onSelect={() => choose(provider, id)}
                  className={ITEM}
                >
                  <span className="truncate">{id}</span>
                  {id === current?.model && provider === (current.provider ?? groups[0]?.id) && (
                    <Check aria-label="in use" className="text-accent" />
                  )}
                  {contextTokens && (
                    <span className="ml-auto shrink-0 text-muted text-xs">{formatCount(contextTokens)} context</span>
                  )}
                </Command.Item>
              ))}
              {unlisted && provider !== DEMO_PROVIDER && (
                <Command.Item value={provider} onSelect={() => choose(provider, typed)} className={ITEM}>
                  <span className="truncate">Use “{typed}”, which is not listed</span>
                </Command.Item>
              )}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
      {!catalog && !problem && <Loading />}
      <div className="space-y-2 border-t px-4 py-3 text-muted text-sm">
        {problem && <Notice tone="error">{problem}</Notice>}
        {groups.map(
          ({ id, name, problem }) =>
            problem && (
              <Notice key={id} tone="warn">
                {name}: {problem}
              </Notice>
            ),
        )}
        <p>
          The choice is kept for this chat.{" "}
          <Link href="/settings" prefetch={false} className="link">
            Connect more models
          </Link>
        </p>
      </div>
    </Dialog>
  );
}
