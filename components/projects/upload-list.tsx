import { CircleAlert, Clock, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { ProgressBar } from "@/components/ui/layout.tsx";
import { Spinner } from "@/components/ui/states.tsx";
import { plural } from "@/lib/client/format.ts";
import { addFiles, dropUploads, type Upload, uploads } from "@/lib/client/projects/uploads.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { FILE_LIST, FileRow } from "./file-row.tsx";

function lookOf({ name, fraction, problem }: Upload): { icon: ReactNode; detail: ReactNode } {
  if (problem) return { icon: <CircleAlert className="text-danger" />, detail: problem };
  if (fraction === undefined) return { icon: <Clock className="text-muted" />, detail: "Waiting" };
  const bar = (
    <div className="py-1.5">
      <ProgressBar label={`Uploading ${name}`} value={fraction} />
    </div>
  );
  return { icon: <Spinner />, detail: fraction < 1 ? bar : "Reading…" };
}

const UploadRow = memo(function UploadRow({ upload }: { upload: Upload }): ReactNode {
  return (
    <FileRow name={upload.name} {...lookOf(upload)}>
      <IconButton
        size="sm"
        label={`${upload.problem ? "Dismiss" : "Cancel"} ${upload.name}`}
        onClick={() => dropUploads([upload])}
      >
        <X />
      </IconButton>
    </FileRow>
  );
});

type GroupProps = { label: string; heading: ReactNode; group: Upload[]; children: ReactNode };

function Group({ label, heading, group, children }: GroupProps): ReactNode {
  return (
    group.length > 0 && (
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center gap-2 text-sm">
          <div className="grow font-medium">{heading}</div>
          <div className="flex gap-2">{children}</div>
        </div>
        <ul aria-label={label} className={cx(FILE_LIST, "max-h-64 overflow-y-auto")}>
          {group.map((upload) => (
            <UploadRow key={upload.id} upload={upload} />
          ))}
        </ul>
      </div>
    )
  );
}

export function UploadList({ projectId }: { projectId: string }): ReactNode {
  const all = useStore(uploads).filter((upload) => upload.projectId === projectId);
  const failed = all.filter(({ problem }) => problem);
  const coming = all.filter(({ problem }) => !problem);
  return (
    <>
      <Group label="Files being added" heading={`${plural(coming.length, "file")} to go`} group={coming}>
        <Button size="sm" onClick={() => dropUploads(coming)}>
          Cancel all
        </Button>
      </Group>
      <Group
        label="Files that were not added"
        heading={<p role="alert">{plural(failed.length, "file")} could not be added</p>}
        group={failed}
      >
        <Button size="sm" onClick={() => addFiles(projectId, failed)}>
          Try again
        </Button>
        <Button size="sm" onClick={() => dropUploads(failed)}>
          Dismiss all
        </Button>
      </Group>
    </>
  );
}
