// biome-ignore-all lint/suspicious/noArrayIndexKey: a row's place is its identity.
import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { cx } from "@/components/ui/cx.ts";
import { Loaded } from "@/components/ui/loaded.tsx";
import { type DiffRow, diffTexts, type Stretch, stretchesOf } from "@/lib/client/files/diff-rows.ts";
import { useFileText } from "@/lib/client/files/file-content.ts";
import { formatBytes, plural } from "@/lib/client/format.ts";
import { type FileRef, hasText } from "@/lib/protocol/files.ts";
import { LineCounts } from "./line-counts.tsx";

/** A stored version, a text that is not stored, or no file at all. */
export type Side = FileRef | string | undefined;

type Props = { before: Side; after: Side /** Stands above the lines, beside their counts. */; title?: ReactNode };

const ROWS_AT_ONCE = 300;
const LOOKS = {
  same: { Tag: "div", sign: "", row: "text-muted", word: "" },
  added: { Tag: "ins", sign: "+", row: "bg-good/10", word: "rounded-xs bg-good/25" },
  removed: { Tag: "del", sign: "−", row: "bg-danger/10", word: "rounded-xs bg-danger/25" },
} as const;

const fileOf = (side: Side): FileRef | undefined => (typeof side === "string" ? undefined : side);

export function DiffView({ before, after, title }: Props): ReactNode {
  const files = [fileOf(before), fileOf(after)];
  const [first, second] = [useFileText(files[0]), useFileText(files[1])];
  const from = typeof before === "object" ? first.value?.text : (before ?? "");
  const to = typeof after === "object" ? second.value?.text : (after ?? "");
  const isWhole = first.value?.isWhole !== false && second.value?.isWhole !== false;
  const isRead = from !== undefined && to !== undefined;
  const diff = useMemo(() => (isRead && isWhole ? diffTexts(from, to) : undefined), [from, to, isRead, isWhole]);
  const stretches = useMemo(() => diff && stretchesOf(diff.rows), [diff]);

  function lines(): ReactNode {
    if (files.some((file) => file && !hasText(file))) {
      const [was, is] = files.map((file) => (file ? formatBytes(file.size) : "no file"));
      return <Remark>{`It has no lines to compare. Before: ${was}. After: ${is}.`}</Remark>;
    }
    if (!isRead) return <Loaded remote={from === undefined ? first : second}>{() => null}</Loaded>;
    if (!diff) return <Remark>These versions are too long or too different to compare here.</Remark>;
    if (diff.added + diff.removed === 0) return <Remark>No line differs.</Remark>;
    return stretches?.map((stretch) => <Rows key={stretch.start} {...stretch} />);
  }
  return (
    <div className="overflow-clip rounded-xl border bg-raised">
      {title && (
        <div className="sticky top-0 flex min-h-10 items-center justify-between gap-3 border-b bg-paper px-3 text-sm">
          {title}
          {diff && <LineCounts {...diff} />}
        </div>
      )}
      <div className="font-mono text-[0.8125rem]/5.5">{lines()}</div>
    </div>
  );
}

const Remark = ({ children }: { children: string }): ReactNode => (
  <p className="p-3 font-sans text-muted">{children}</p>
);

function Rows({ far, rows }: Stretch): ReactNode {
  const [count, setCount] = useState(far && rows.length > 2 ? 0 : ROWS_AT_ONCE);
  const left = rows.length - count;
  return (
    <>
      {rows.slice(0, count).map((row, at) => (
        <Row key={at} {...row} />
      ))}
      {left > 0 && (
        <button
          type="button"
          onClick={() => setCount(count * 2 + ROWS_AT_ONCE)}
          className="flex h-7 w-full items-center gap-2 bg-panel px-2 font-sans text-muted text-xs -outline-offset-2 hover:text-ink"
        >
          <UnfoldVertical className="size-3.5" />
          {plural(left, far ? "unchanged line" : "more line")}
        </button>
      )}
    </>
  );
}

function Row({ kind, spans }: DiffRow): ReactNode {
  const { Tag, sign, row, word } = LOOKS[kind];
  return (
    <Tag className={cx("flex min-h-5.5 pr-3 no-underline", row)}>
      <span className="w-7.5 shrink-0 select-none text-center text-muted">{sign}</span>
      <span dir="auto" className="wrap-anywhere min-w-0 grow whitespace-pre-wrap">
        {spans.map(({ text, changed }, at) => (
          <span key={at} className={changed ? word : undefined}>
            {text}
          </span>
        ))}
      </span>
    </Tag>
  );
}
