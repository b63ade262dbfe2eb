// Links and images that name a file of the chat.
import { type ReactNode, useContext } from "react";
import useSWRImmutable from "swr/immutable";
import { useFiles } from "@/components/files/files-context.ts";
import { svgUrl, useFileText } from "@/lib/client/files/file-content.ts";
import { findFile, looksLikeFile } from "@/lib/client/markdown/file-names.ts";
import { fileUrl } from "@/lib/protocol/files.ts";
import { fileAt, fileKey, TextPlaceContext } from "./text-place.ts";

export function LinkToFile({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const { files, openFile } = useFiles();
  const file = files && findFile(files, name);
  if (file) {
    return (
      <a
        href={fileUrl(file.id)}
        title={file.name}
        className="link"
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          openFile(file.name, { page: Number(/#page=(\d+)$/.exec(name)?.[1]) || undefined });
        }}
      >
        {children}
      </a>
    );
  }
  if (!files || !looksLikeFile(name)) return children;
  return (
    <>
      {children} <span className="animate-late text-muted text-sm">(this chat has no file “{name}”)</span>
    </>
  );
}

const IMAGE = "inline-block max-h-96 max-w-full rounded-lg border bg-white object-contain";

type ImageProps = { name: string; alt: string; inLink: boolean; fallback: ReactNode };

/** `fallback` stands for a file that is missing, or is no image. */
export function ImageOfFile({ name, alt, inLink, fallback }: ImageProps): ReactNode {
  const { files, openFile } = useFiles();
  const place = useContext(TextPlaceContext);
  const key = files && ["image", fileKey(place, files, name)];
  const { data: file } = useSWRImmutable(key, () => fileAt(place, files ?? [], name), { keepPreviousData: true });
  // The server sends an SVG file as plain text.
  const svg = useFileText(file && /\.svg$/i.test(file.name) ? file : undefined).value?.text;
  if (!file || (file.kind !== "image" && !svg)) return fallback;
  const image = (
    <img src={svg ? svgUrl(svg) : fileUrl(file.id)} alt={alt || file.name} loading="lazy" className={IMAGE} />
  );
  if (inLink) return image;
  return (
    <button type="button" title={file.name} className="max-w-full align-top" onClick={() => openFile(file)}>
      {image}
    </button>
  );
}
