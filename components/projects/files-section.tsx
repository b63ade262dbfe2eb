import { FilePlus, FolderUp } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { plural } from "@/lib/client/format.ts";
import { type ChosenFile, pickedFiles } from "@/lib/client/projects/chosen-files.ts";
import { useProjectFiles } from "@/lib/client/projects/files.ts";
import { addFiles } from "@/lib/client/projects/uploads.ts";
import { toastError } from "@/lib/client/toast.ts";
import { PROJECT_LIMITS } from "@/lib/protocol/project-limits.ts";
import { FileList } from "./file-list.tsx";
import { FoundPassageList } from "./found-passages.tsx";
import { UploadList } from "./upload-list.tsx";

const SECTION_ID = "project-files";

export function addChosen(projectId: string, files: ChosenFile[]): void {
  if (files.length === 0) toastError(new Error("There are no files in that folder, other than hidden ones."));
  else if (files.length > PROJECT_LIMITS.files) {
    const most = plural(PROJECT_LIMITS.files, "file");
    toastError(new Error(`Nothing was added. Those are ${plural(files.length, "file")}, and a project holds ${most}.`));
  } else {
    addFiles(projectId, files);
    // Once the new rows have made the page long enough.
    requestAnimationFrame(() => document.getElementById(SECTION_ID)?.scrollIntoView());
  }
}

function AddButton({ projectId, folder }: { projectId: string; folder?: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ target }: ChangeEvent<HTMLInputElement>): void {
    addChosen(projectId, pickedFiles(target.files ?? []));
    // Or the same file could not be chosen again.
    target.value = "";
  }
  return (
    <>
      <input ref={input} type="file" multiple hidden onChange={onChange} {...(folder && { webkitdirectory: "" })} />
      <Button onClick={() => input.current?.click()}>
        {folder ? <FolderUp /> : <FilePlus />}
        {folder ? "Add a folder" : "Add files"}
      </Button>
    </>
  );
}

export function FilesSection({ projectId }: { projectId: string }): ReactNode {
  const remote = useProjectFiles(projectId);
  const [query, setQuery] = useState("");
  const words = query.trim();
  return (
    <Section
      id={SECTION_ID}
      title="Files"
      description="Its chats can search and read these, and cannot change them."
      action={
        <div className="flex gap-2">
          <AddButton projectId={projectId} />
          <AddButton projectId={projectId} folder />
        </div>
      }
    >
      <UploadList projectId={projectId} />
      <Loaded remote={remote}>
        {({ files }) =>
          files.length === 0 ? (
            <p className="rounded-xl border border-dashed p-6 text-center text-muted text-sm">
              No files yet. Drop files or a whole folder anywhere on this page.
            </p>
          ) : (
            <>
              <TextField
                label="Search the files"
                hideLabel
                type="search"
                dir="auto"
                placeholder="Search the files"
                maxLength={PROJECT_LIMITS.query}
                value={query}
                onChange={({ target }) => setQuery(target.value)}
              />
              {words ? (
                <FoundPassageList projectId={projectId} query={words} files={files} />
              ) : (
                <FileList projectId={projectId} files={files} />
              )}
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
