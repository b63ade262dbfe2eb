import { Pencil } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { LiveMark } from "@/components/ui/marks.tsx";
import { Notice } from "@/components/ui/states.tsx";
import type { FileText } from "@/lib/client/files/file-content.ts";
import type { UnsavedEdit } from "@/lib/client/files/unsaved-edits.ts";
import type { Remote } from "@/lib/client/use-remote.ts";
import { type FileRef, fileUrl, hasText } from "@/lib/protocol/files.ts";
import { Compare } from "./compare.tsx";
import { DownloadLink } from "./download-link.tsx";
import { EditBar } from "./edit-bar.tsx";
import { Editor } from "./editor.tsx";
import { type Format, formatOf } from "./formats.ts";
import { usePanel } from "./panel-context.ts";
import { PanelHeader } from "./panel-header.tsx";
import { FilePreview, TextPreview } from "./preview.tsx";
import { SaveDraft } from "./save-draft.tsx";
import { Source } from "./text-views.tsx";

/** `waiting`: it is whole, and its call has yet to run. `unsaved`: its run ended before the file was written. */
export type Draft = { content: string; state: "growing" | "waiting" | "unsaved" };

type Props = {
  name?: string;
  file?: FileRef;
  stored: Remote<FileText>;
  /** It is the branch's file of this name, and not an older version or a file from elsewhere. */
  isCurrent: boolean;
  draft?: Draft;
  edit?: UnsavedEdit;
  page?: number;
};

type Tab = "Preview" | "Source" | "Changes";

/** These are drawn from the stored file, and so cannot show a draft or an unsaved edit. */
const FROM_FILE: Format[] = ["table", "image", "pdf", "none"];

const TAB =
  "h-7 rounded-md px-2.5 font-medium text-[0.8125rem] text-muted hover:text-ink aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-card pointer-coarse:h-8";

export function OpenFile({ name = "", file, stored, isCurrent, draft, edit, page }: Props): ReactNode {
  const { shown, show } = usePanel();
  const [chosen, choose] = useState<Tab>();
  const [editing, setEditing] = useState<"begun" | "resumed">();
  if (edit && !editing) beginEditing("resumed");
  const unstored = draft?.content ?? edit?.text;
  const content = unstored === undefined ? stored : { ...stored, value: { text: unstored, isWhole: true } };
  // A version stays in view until the next has been read, so that the reader keeps their place.
  const lastRead = useRef<FileText>(undefined);
  if (content.value || content.error) lastRead.current = content.value;
  const kind = unstored === undefined ? file?.kind : "text";
  const format = formatOf(name, kind);
  const growing = draft?.state === "growing";
  const isFromFile = FROM_FILE.includes(format);

  // Half a page or half a drawing is shown as its source.
  const canPreview =
    format !== "code" && !(isFromFile && unstored !== undefined) && (!growing || format === "markdown");
  const hasSource = hasText({ kind: kind ?? "text" }) && format !== "document";
  const canCompare = isCurrent && !draft && hasText({ kind: kind ?? "text" });
  const offered = { Preview: canPreview, Source: hasSource, Changes: canCompare };
  const tabs = (Object.keys(offered) as Tab[]).filter((tab) => offered[tab]);
  const tab = chosen && offered[chosen] ? chosen : tabs[0];
  const canEdit = canCompare && kind === "text" && content.value?.isWhole;
  const isEditing = canEdit && editing;

  function beginEditing(how: typeof editing): void {
    setEditing(how);
    choose("Source");
  }
  function endEditing(): void {
    setEditing(undefined);
    choose(undefined);
    show(shown && { ...shown, byItself: false });
  }

  function textView({ text }: FileText): ReactNode {
    if (tab === "Preview") return <TextPreview {...{ name, format, text, growing }} />;
    if (!isEditing) return <Source {...{ name, text, growing }} />;
    return <Editor {...{ name, file, text, edit }} stored={stored.value?.text} takesFocus={editing === "begun"} />;
  }

  function body(): ReactNode {
    if (tab === "Changes") return <Compare key={`${file?.id} ${Boolean(edit)}`} {...{ name, file, edit }} />;
    if (tab === "Preview" && isFromFile && file) return <FilePreview key={file.id} {...{ file, format, page }} />;
    return <Loaded remote={{ ...content, value: lastRead.current }}>{textView}</Loaded>;
  }

  return (
    <>
      <PanelHeader title={name || "A new file"}>
        {content.value?.isWhole && <CopyButton text={content.value.text} label="Copy the text" />}
        {file && !draft && <DownloadLink url={fileUrl(file.id)} name={name} />}
      </PanelHeader>
      <div className="flex shrink-0 items-center justify-between gap-2 border-b px-3 pb-2">
        <fieldset aria-label="View" className="flex rounded-lg bg-panel p-0.5">
          {tabs.map((one) => (
            <button key={one} type="button" aria-pressed={one === tab} onClick={() => choose(one)} className={TAB}>
              {one === "Source" && kind !== "text" ? "Text" : one}
            </button>
          ))}
        </fieldset>
        {growing && (
          <p className="flex items-center gap-2 pr-1 text-accent text-xs">
            <LiveMark />
            Writing
          </p>
        )}
        {draft?.state === "waiting" && <p className="animate-late pr-1 text-muted text-xs">Not saved yet</p>}
        {canEdit && !isEditing && (
          <Button size="sm" variant="ghost" aria-label="Edit the file" onClick={() => beginEditing("begun")}>
            <Pencil className="size-3.5" />
            Edit
          </Button>
        )}
      </div>
      {!draft && file?.warning && (
        <Notice tone="warn" className="m-2">
          {file.warning}
        </Notice>
      )}
      <div className="flex min-h-0 grow flex-col *:[[role=alert]]:m-2">{body()}</div>
      {isEditing && <EditBar {...{ name, file, edit }} onCompare={() => choose("Changes")} onDone={endEditing} />}
      {draft?.state === "unsaved" && draft.content && (
        <div className="border-t bg-paper p-3">
          <SaveDraft name={name} content={draft.content} />
        </div>
      )}
    </>
  );
}
