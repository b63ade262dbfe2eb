import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { iconButtonClass } from "@/components/ui/button.tsx";

export function DownloadLink({ url, name }: { url: string; name: string }): ReactNode {
  const label = `Download ${name}`;
  return (
    <a href={`${url}?download=1`} download aria-label={label} title={label} className={iconButtonClass({ size: "sm" })}>
      <Download />
    </a>
  );
}
