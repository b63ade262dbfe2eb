import { Download } from "lucide-react";
import { memo, type ReactNode, useMemo, useRef } from "react";
import { useFiles } from "@/components/files/files-context.ts";
import { Button } from "@/components/ui/button.tsx";
import { Menu } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/states.tsx";
import type { DrawingKind, Picture } from "@/lib/client/drawing/job.ts";
import { type PictureFormat, savePicture } from "@/lib/client/drawing/save.ts";
import { toastError } from "@/lib/client/toast.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import { Frame } from "./frame.tsx";
import { Placeholder } from "./placeholder.tsx";
import { Problem } from "./problem.tsx";
import { type DrawingState, useDrawing } from "./use-drawing.ts";
import { useLook } from "./use-look.ts";

/** What is saved goes into a document, whatever screen it was seen on. */
const SAVED_LOOK = { width: 720, dark: false };
/** Any smaller, and its text could not be read: it scrolls instead. */
const SMALLEST_SCALE = 0.65;

function Svg({ picture: { svg, width } }: { picture: Picture }): ReactNode {
  const html = useMemo(() => ({ __html: svg }), [svg]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a large drawing scrolls, also by keyboard.
    <div tabIndex={0} className="max-h-[150vh] overflow-auto contain-paint">
      <div
        style={{ maxWidth: width, minWidth: width * SMALLEST_SCALE }}
        className="mx-auto *:h-auto *:w-full"
        // `draw` has cleaned it.
        dangerouslySetInnerHTML={html}
      />
    </div>
  );
}

function DataCaption({ used, notes }: Pick<DrawingState, "used" | "notes">): ReactNode {
  const { files, openFile } = useFiles();
  return (
    <>
      {[...new Map(used.map((file) => [file.id, file])).values()].map((file) => (
        <p key={file.id} className="wrap-anywhere">
          From{" "}
          <button type="button" className="link text-start" onClick={() => openFile(file)}>
            {file.name}
          </button>
          {files?.some(({ id }) => id === file.id) === false && ", as it was then"}
        </p>
      ))}
      {[...new Set(notes)].map((note) => (
        <p key={note} className="wrap-anywhere">
          {note}
        </p>
      ))}
    </>
  );
}

export const Drawing = memo(function Drawing({ kind, source }: { kind: DrawingKind; source: string }): ReactNode {
  const room = useRef<HTMLDivElement>(null);
  const { drawn, used, notes, error, retry, drawAs } = useDrawing(kind, source, useLook(room));

  async function save(format: PictureFormat): Promise<void> {
    const { picture, problem } = await drawAs(SAVED_LOOK);
    if (!picture) throw new Error(problem);
    await savePicture(picture, picture.title ?? kind, format);
  }
  const formats = (["png", "svg"] as const).map((format) => ({
    label: `Save as ${format.toUpperCase()}`,
    onSelect: () => void save(format).catch((cause) => toastError(`Not saved. ${messageOf(cause)}`)),
  }));
  const menu = (
    <Menu size="sm" label={`Save the ${kind}`} items={formats}>
      <Download />
    </Menu>
  );

  function content(): ReactNode {
    if (error) {
      return (
        <Notice
          tone="error"
          action={
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          }
        >
          {error}
        </Notice>
      );
    }
    if (!drawn) return <Placeholder kind={kind} />;
    return drawn.picture ? <Svg picture={drawn.picture} /> : <Problem kind={kind} problem={drawn.problem} />;
  }
  return (
    <Frame
      kind={kind}
      source={source}
      caption={<DataCaption used={used} notes={notes} />}
      actions={drawn?.picture && menu}
    >
      <div ref={room}>{content()}</div>
    </Frame>
  );
});
