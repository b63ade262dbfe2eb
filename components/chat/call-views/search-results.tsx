// biome-ignore-all lint/suspicious/noArrayIndexKey: a result never changes.
import type { ReactNode } from "react";
import { SourceLink } from "@/components/sources/source-link.tsx";
import { type CallBodyProps, type CallInput, textIn } from "./call-view.ts";

/** A page is `{ title, url, text }`, a file's passage is `{ file, page, text }`, and a string is a note. */
function Entry({ entry }: { entry: unknown }): ReactNode {
  if (typeof entry === "string") return <p className="text-muted">{entry}</p>;
  const { title, file, url, page, text } = (entry ?? {}) as CallInput;
  const source = { title: textIn(title, textIn(file)), url: textIn(url), page: Number(page) || undefined };
  return (
    <>
      <SourceLink source={source} />
      <p dir="auto" className="wrap-anywhere line-clamp-3 text-muted">
        {textIn(text)}
      </p>
    </>
  );
}

/** What `web_search` or `search_files` found. */
export default function SearchResults({ input, part }: CallBodyProps): ReactNode {
  return (
    <>
      <p className="wrap-anywhere">
        <span className="text-muted">Query:</span> <bdi>{textIn(input.query)}</bdi>
      </p>
      {part.state === "output-available" && (
        <ul className="space-y-2">
          {[part.output].flat().map((entry, at) => (
            <li key={at}>
              <Entry entry={entry} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
