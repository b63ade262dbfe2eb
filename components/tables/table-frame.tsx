import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { Menu } from "@/components/ui/menu.tsx";
import { copyText } from "@/lib/client/clipboard.ts";
import type { TableText } from "@/lib/client/table-text.ts";
import { toast, toastError } from "@/lib/client/toast.ts";

type Props = {
  /** A `<table>`. */
  children: ReactNode;
  /** What is copied. */
  text(): TableText;
  /** Shown under it. */
  remarks?: string[];
  dir?: string;
  className?: string;
};

/** Every table is in one: it scrolls under its header, and can be copied. */
export function TableFrame({ children, text, remarks = [], dir, className }: Props): ReactNode {
  async function copy(delimiter: string): Promise<void> {
    const table = text();
    const writer = await import("@/lib/client/table-text.ts").catch(() => undefined);
    if (!writer || !(await copyText(writer.delimited(table, delimiter)))) {
      return toastError("The table was not copied. Select it and copy it by hand.");
    }
    toast(table.rows.length === 1 ? "Copied 1 row." : `Copied ${table.rows.length.toLocaleString("en")} rows.`);
  }
  const formats = [
    { label: "Copy for a spreadsheet", onSelect: () => void copy("\t") },
    { label: "Copy as CSV", onSelect: () => void copy(",") },
  ];
  return (
    <div dir={dir} className="flex min-h-0 min-w-0 flex-col">
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        tabIndex={0}
        className={cx(
          "w-fit max-w-full overflow-auto rounded-lg border tabular-nums [&_tbody_tr]:border-t [&_td]:align-top",
          "[&_:is(th,td)]:px-3 [&_:is(th,td)]:py-1.5 [&_th]:font-medium [&_thead]:sticky [&_thead]:top-0 [&_thead]:bg-panel",
          className,
        )}
      >
        {children}
      </div>
      <div className="mt-0.5 flex items-start gap-1">
        <Menu size="sm" label="Copy table" items={formats}>
          <Copy />
        </Menu>
        <div className="wrap-anywhere min-w-0 space-y-1 self-center py-1 text-muted text-xs">
          {[...new Set(remarks)].map((remark) => (
            <p key={remark}>{remark}</p>
          ))}
        </div>
      </div>
    </div>
  );
}
