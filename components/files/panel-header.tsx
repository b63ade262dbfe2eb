import { ChevronLeft, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { StopMark } from "@/components/ui/marks.tsx";
import { stop } from "@/lib/client/chat/stop.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { usePanel } from "./panel-context.ts";
import { useRoomBeside } from "./use-shown.ts";

/** `children` are the actions. As a sheet the panel covers the chat's Stop, and so has one of its own. */
export function PanelHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const { session, shown, show } = usePanel();
  const { status, stopping } = useStore(session.state);
  const needsStop = !useRoomBeside() && status !== "idle";
  return (
    <div className="flex h-13 shrink-0 items-center gap-0.5 px-2">
      {shown?.view !== "list" && (
        <IconButton size="sm" label="All files" onClick={() => show({ view: "list" })}>
          <ChevronLeft />
        </IconButton>
      )}
      <h2 title={title} className="mr-auto min-w-0 truncate px-1 font-medium text-sm first:pl-3">
        <bdi>{title}</bdi>
      </h2>
      {children}
      {needsStop && (
        <Button variant="stop" size="sm" disabled={stopping} onClick={() => stop(session)} className="mx-1">
          <StopMark />
          Stop
        </Button>
      )}
      <IconButton size="sm" label="Close the panel" onClick={() => show()}>
        <X />
      </IconButton>
    </div>
  );
}
