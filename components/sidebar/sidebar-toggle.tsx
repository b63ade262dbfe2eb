import { PanelLeft } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "@/components/ui/button.tsx";
import { showSidebar } from "@/lib/client/sidebar.ts";

/** The button that opens the sidebar, or the one in it that closes it. Each goes when pressed, and the other takes the focus. */
export function SidebarToggle({ opens, className }: { opens: boolean; className?: string }): ReactNode {
  function toggle(): void {
    flushSync(() => showSidebar(opens));
    document.querySelector<HTMLElement>(`[data-opens-sidebar="${!opens}"]`)?.focus();
  }
  return (
    <IconButton
      label={opens ? "Open the sidebar" : "Close the sidebar"}
      data-opens-sidebar={opens}
      className={className}
      onClick={toggle}
    >
      <PanelLeft />
    </IconButton>
  );
}
