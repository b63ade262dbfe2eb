import { type ReactNode, useState } from "react";
import { DataTable } from "@/components/tables/data-table.tsx";
import { buttonClass } from "@/components/ui/button.tsx";
import { SelectField } from "@/components/ui/fields.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { svgUrl, useFileText } from "@/lib/client/files/file-content.ts";
import { formatBytes } from "@/lib/client/format.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";
import type { TableRows } from "@/lib/protocol/tables.ts";
import type { Format } from "./formats.ts";
import { PageFrame } from "./page-frame.tsx";
import { Document } from "./text-views.tsx";

type TextProps = { name: string; format: Format; text: string; growing: boolean };

export function TextPreview({ name, format, text, growing }: TextProps): ReactNode {
  if (format === "html") return <PageFrame name={name} html={text} />;
  if (format === "svg") return <Picture name={name} url={svgUrl(text)} />;
  return <Document text={text} growing={growing} />;
}

export function FilePreview({ file, format, page }: { file: FileRef; format: Format; page?: number }): ReactNode {
  if (format === "image") return <Picture name={file.name} url={fileUrl(file.id)} />;
  if (format === "table") return <Sheets file={file} />;
  if (format === "pdf") return <Pdf file={file} page={page} />;
  const download = (
    <a href={`${fileUrl(file.id)}?download=1`} download className={buttonClass()}>
      Download, {formatBytes(file.size)}
    </a>
  );
  return <EmptyState title="This kind of file cannot be shown here" action={download} />;
}

function Picture({ name, url }: { name: string; url: string }): ReactNode {
  const [broken, setBroken] = useState<string>();
  if (broken === url) return <EmptyState title={`The browser cannot draw ${name}`} />;
  return (
    <div className="flex min-h-0 grow items-center justify-center bg-panel p-4">
      {/* Most drawings count on a white page behind them. */}
      <img src={url} alt={name} onError={() => setBroken(url)} className="max-h-full bg-[#fff] object-contain" />
    </div>
  );
}

/** The browser's own viewer. Most phones have none that fits in a page, and get the text and a link. */
function Pdf({ file, page = 1 }: { file: FileRef; page?: number }): ReactNode {
  const text = useFileText(file);
  const url = `${fileUrl(file.id)}#page=${page}&navpanes=0&view=FitH`;
  if (navigator.pdfViewerEnabled && matchMedia("(pointer: fine)").matches) {
    return <iframe key={url} title={file.name} src={url} className="grow" />;
  }
  return (
    <>
      <p className="border-b px-5 py-2 text-muted text-sm">
        This is its text.{" "}
        <a href={url} target="_blank" rel="noreferrer" className="link">
          Open the PDF{page > 1 && ` at page ${page}`}
        </a>
      </p>
      <Loaded remote={text}>{(read) => <Document text={read.text} />}</Loaded>
    </>
  );
}

function Sheets({ file }: { file: FileRef }): ReactNode {
  const [sheet, setSheet] = useState<string>();
  const query = new URLSearchParams({ rows: "500", ...(sheet && { sheet }) });
  const remote = useRemote<TableRows>(`${fileUrl(file.id)}/table?${query}`, {
    keepPreviousData: true,
    revalidateOnFocus: false,
    shouldRetryOnError: false,
  });
  const { sheets = [], sheet: first } = remote.value ?? {};
  return (
    <div className="min-h-0 grow space-y-3 overflow-y-auto p-3">
      {sheets.length > 1 && (
        <SelectField label="Sheet" hideLabel value={sheet ?? first} onChange={(event) => setSheet(event.target.value)}>
          {sheets.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </SelectField>
      )}
      <Loaded remote={remote}>
        {(table) =>
          !remote.error && <DataTable table={table} label={file.name} className="max-h-[calc(100dvh-14rem)]" />
        }
      </Loaded>
    </div>
  );
}
