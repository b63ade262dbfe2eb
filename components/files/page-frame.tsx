import { Play, RotateCcw } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { PAGE_FRAME_PATH, PAGE_SANDBOX, type PageNews } from "@/lib/protocol/page-frame.ts";
import { usePanel } from "./panel-context.ts";

const NOTES: Record<PageNews, string> = {
  refused: "This page asked for something outside itself, and did not get it.",
  left: "This page tried to go to another address, and was stopped.",
};

/** A browser leaves a page a few ways out (docs/files.md), so one that nobody opened waits for a click. */
export function PageFrame({ name, html }: { name: string; html: string }): ReactNode {
  const { shown, show } = usePanel();
  const [runs, setRuns] = useState(0);
  if (!shown?.byItself) return <Running key={runs} name={name} html={html} onRunAgain={() => setRuns(runs + 1)} />;
  const button = (
    <Button variant="primary" onClick={() => show({ ...shown, byItself: false })}>
      <Play className="size-3.5" />
      Run the page
    </Button>
  );
  return (
    <div className="my-auto">
      <EmptyState title={`${name} is ready`} action={button}>
        It runs in a sandbox, apart from your chats.
      </EmptyState>
    </div>
  );
}

function Running({ name, html, onRunAgain }: { name: string; html: string; onRunAgain(): void }): ReactNode {
  const ref = useRef<HTMLIFrameElement>(null);
  const [isReady, setReady] = useState(false);
  const [news, setNews] = useState<PageNews>();
  useEffect(() => {
    const frame = ref.current?.contentWindow;
    if (!isReady || !frame) return;
    function hear({ source, data }: MessageEvent<PageNews>): void {
      // A refused form is both, and the page being gone is what needs explaining.
      if (source === frame) setNews((known) => (known === "left" ? known : data));
    }
    setNews(undefined);
    addEventListener("message", hear);
    // A sandboxed frame has no origin that could be named here.
    frame.postMessage(html, "*");
    return () => removeEventListener("message", hear);
  }, [html, isReady]);

  return (
    <>
      <iframe
        ref={ref}
        title={name}
        src={PAGE_FRAME_PATH}
        sandbox={PAGE_SANDBOX}
        onLoad={() => setReady(true)}
        className="scheme-light min-h-0 grow bg-[#fff]"
      />
      <div className="flex items-center justify-between gap-2 border-t py-1 pr-1 pl-4 text-muted text-xs">
        <p role="status" className={news && "text-warn"}>
          {news ? NOTES[news] : "Runs in a sandbox"}
        </p>
        <Button size="sm" variant="ghost" onClick={onRunAgain}>
          <RotateCcw className="size-3.5" />
          Run again
        </Button>
      </div>
    </>
  );
}
