import { type ReactNode, useState } from "react";
import { ShownOnce } from "@/components/settings/shown-once.tsx";
import { Button } from "@/components/ui/button.tsx";
import { Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { SelectField } from "@/components/ui/fields.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { chatUrl } from "@/lib/client/chat-list.ts";
import { plural } from "@/lib/client/format.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { SharedChat, ShareLink, ShareLinks } from "@/lib/protocol/sharing.ts";
import { LinkList, readersOf } from "./link-list.tsx";
import { SharedTranscript } from "./shared-transcript.tsx";

function Preview({ chat }: { chat: SharedChat }): ReactNode {
  return (
    <div className="space-y-1.5">
      <p className="text-sm">
        <span className="font-medium">What a reader will see:</span> {plural(chat.messages.length, "message")}
        {chat.files.length > 0 && ` and ${plural(chat.files.length, "file")}`}
      </p>
      <section
        aria-label="What a reader will see"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        className="relative max-h-[36dvh] overflow-y-auto overflow-x-hidden rounded-xl border p-4"
      >
        <h3 dir="auto" className="wrap-anywhere mb-4 font-serif text-lg">
          {chat.title}
        </h3>
        <SharedTranscript chat={chat} />
      </section>
    </div>
  );
}

export default function ShareDialog({ chatId, onClose }: { chatId: string; onClose(): void }): ReactNode {
  const path = `${chatUrl(chatId)}/share`;
  const preview = useRemote<SharedChat>(path, { shouldRetryOnError: false });
  const own = useRemote<ShareLinks>("/api/shares");
  const [isPublic, setPublic] = useState(false);
  const [made, setMade] = useState<ShareLink>();
  const { busy, error, run } = useAction();
  const { links = [], accounts = true, allowPublic = false } = own.value ?? {};
  const others = links.filter((link) => link.chatId === chatId && link.id !== made?.id);

  async function share(): Promise<void> {
    const body = { public: isPublic && allowPublic, runId: preview.value?.messages.at(-1)?.id };
    try {
      setMade(await api<ShareLink>(path, { body }));
    } finally {
      await Promise.all([preview.reload(), own.reload()]);
    }
  }

  const description =
    "Readers get a copy of it as it is now. Later messages, other branches, instructions and memories stay private.";
  return (
    <Dialog title="Share this chat" description={description} wide onClose={onClose}>
      {!made && <Loaded remote={preview}>{(chat) => <Preview chat={chat} />}</Loaded>}
      {made ? (
        <ShownOnce title="Your link is ready" secret={made.url} copyLabel="Copy the link">
          {readersOf(made, accounts)} can read it. You can revoke it here later, or under Settings → Sharing.
        </ShownOnce>
      ) : accounts ? (
        <SelectField
          label="Who can read it"
          hint={own.value && !allowPublic && "An administrator has switched off public links."}
          value={isPublic && allowPublic ? "public" : "members"}
          onChange={({ target }) => setPublic(target.value === "public")}
        >
          <option value="members">{readersOf({ public: false }, true)}</option>
          <option value="public" disabled={!allowPublic}>
            {readersOf({ public: true }, true)}
          </option>
        </SelectField>
      ) : (
        <Notice>Accounts are off, so whoever can reach this server can read the link, and your other chats too.</Notice>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      <DialogActions>
        {/* It takes the focus from the button that has gone. */}
        <Button key={made?.id} autoFocus={made !== undefined} onClick={onClose}>
          {made ? "Done" : "Cancel"}
        </Button>
        {!made && (
          <Button variant="primary" busy={busy} disabled={!preview.value} onClick={() => run(share)}>
            Make a link
          </Button>
        )}
      </DialogActions>
      {own.value && others.length > 0 && (
        <section aria-label="Earlier links" className="space-y-2">
          <h3 className="font-medium text-sm">Earlier links to this chat</h3>
          <LinkList {...own.value} links={others} onRevoked={own.reload} />
        </section>
      )}
    </Dialog>
  );
}
