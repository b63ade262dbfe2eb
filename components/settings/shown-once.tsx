import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button.tsx";

type Props = { title: string; secret: string; copyLabel: string; children: ReactNode };

/** A secret of which the server keeps only a hash. `children` say what to do with it. */
export function ShownOnce({ title, secret, copyLabel, children }: Props): ReactNode {
  return (
    <div role="status" className="flex flex-col gap-2 rounded-xl bg-accent-soft p-4 text-sm">
      <p className="font-medium">{title}</p>
      <div className="flex items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3">
        <code className="grow select-all break-all font-mono text-[0.8125rem]">{secret}</code>
        <CopyButton text={secret} label={copyLabel} />
      </div>
      <p className="wrap-anywhere text-[0.8125rem] text-muted">{children}</p>
    </div>
  );
}
