import { Gauge, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { buttonClass } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { MenuButton, type MenuItem } from "@/components/ui/menu.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { Effort } from "@/lib/protocol/chat-options.ts";
import { useOptions } from "./use-options.ts";

const MoreOptionsDialog = overlayOnDemand(() => import("./more-options-dialog.tsx"));

export const EFFORT_NAMES: Record<Effort, string> = { off: "Off", low: "Low", medium: "Medium", high: "High" };

/** How much the model thinks. The options that fewer people need are behind it. */
export function EffortButton({ session, className }: { session: Session; className?: string }): ReactNode {
  const [more, setMore] = useState(false);
  const { effort, temperature, maxOutputTokens, maxCost } = useOptions(session);
  const projectsEffort = useStore(session.state, (state) => state.projectOptions?.effort);
  const hasMore = [temperature, maxOutputTokens, maxCost].some((option) => option !== undefined);

  const choice = (label: string, value?: Effort): MenuItem => ({
    label,
    checked: value === effort,
    onSelect: () => saveOptions(session, { effort: value ?? null }).catch((error) => report(session, error)),
  });
  const items: MenuItem[] = [
    choice(projectsEffort ? "As in the project" : "Model's default"),
    ...Object.entries(EFFORT_NAMES).map(([value, name]) => choice(name, value as Effort)),
    { label: "More options…", icon: <SlidersHorizontal />, startsGroup: true, onSelect: () => setMore(true) },
  ];
  return (
    <>
      <MenuButton
        label="Effort"
        items={items}
        aria-label={`Effort: ${effort ?? "default"}${hasMore ? ", with more options set" : ""}`}
        title="Effort: how much the model thinks before it answers"
        className={cx(buttonClass({ variant: "ghost" }), "gap-1! px-2! font-normal", className)}
      >
        <Gauge />
        {effort ? EFFORT_NAMES[effort] : <span className="max-sm:hidden">Effort</span>}
        {hasMore && <span className="size-1.5 rounded-full bg-accent" />}
      </MenuButton>
      {more && <MoreOptionsDialog session={session} onClose={() => setMore(false)} />}
    </>
  );
}
