import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { someAreOff, useOptions } from "./use-options.ts";

const ToolsDialog = overlayOnDemand(() => import("./tools-dialog.tsx"));

export function ToolsButton({ session, className }: { session: Session; className?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isLimited = someAreOff(useOptions(session));
  return (
    <>
      <Button
        variant="ghost"
        aria-haspopup="dialog"
        aria-label={isLimited ? "Tools: some are off" : "Tools"}
        title="What the model may use in this chat"
        className={cx("gap-1! px-2! font-normal", className)}
        onClick={() => setOpen(true)}
      >
        <Wrench />
        <span className="max-sm:hidden">Tools</span>
        {isLimited && <span className="size-1.5 rounded-full bg-accent" />}
      </Button>
      {isOpen && <ToolsDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}
