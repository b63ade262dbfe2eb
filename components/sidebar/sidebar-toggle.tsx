import { PanelLeft } from "lucide-react";
import { type ReactNode, useId } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { WaitingCount } from "@/components/waiting/waiting-count.tsx";
import { showSidebar } from "@/lib/client/sidebar.ts";

/** The button that opens the sidebar, or the one in it that closes it. Each goes when pressed, and the other takes the focus. */
export function SidebarToggle({ opens, className }: { opens: boolean; className?: string }): ReactNode {
  const countId = useId();
  function toggle(): void {
    flushSync(() => showSidebar(opens));
    document.querySelector<HTMLElement>(`[data-opens-sidebar="${!opens}"]`)?.focus();
  }
  return (
    <IconButton
      label={opens ? "Open the sidebar" : "Close the sidebar"}
      data-opens-sidebar={opens}
      aria-describedby={opens ? countId : undefined}
      className={cx("relative", className)}
      onClick={toggle}
    >
      <PanelLeft />
      {opens && <WaitingCount id={countId} className="absolute -top-0.5 -right-0.5" />}
    </IconButton>
  );
}
