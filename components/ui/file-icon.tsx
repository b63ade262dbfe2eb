import { BookOpen, FileArchive, FileSpreadsheet, FileText, type LucideIcon, Presentation } from "lucide-react";
import type { ReactNode } from "react";

const ICONS: [name: RegExp, icon: LucideIcon][] = [
  [/\.(csv|tsv|xls[xmb]?|ods|parquet)$/i, FileSpreadsheet],
  [/\.(pp[ts][xm]?|odp)$/i, Presentation],
  [/\.epub$/i, BookOpen],
  [/\.(zip|gz|tgz|tar|7z|rar)$/i, FileArchive],
];

export function FileIcon({ name }: { name: string }): ReactNode {
  const Icon = ICONS.find(([pattern]) => pattern.test(name))?.[1] ?? FileText;
  return <Icon className="text-muted" />;
}
