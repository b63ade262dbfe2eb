import { ChevronsUpDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { useModelCatalog } from "@/lib/client/me.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { DEMO_PROVIDER } from "@/lib/protocol/providers.ts";

const ModelPicker = overlayOnDemand(() => import("./model-picker.tsx"));

export function ModelButton({ session }: { session: Session }): ReactNode {
  const [open, setOpen] = useState(false);
  const options = useStore(session.state, (state) => state.options);
  // Listing models can mean asking every provider, so the picker does that and not each chat that is opened.
  const usual = useModelCatalog({ revalidateIfStale: false, revalidateOnFocus: false }).value?.default;
  const current = options.model ? options : usual;
  const name = current?.provider === DEMO_PROVIDER ? "Demo model" : current?.model;
  return (
    <>
      <Button
        variant="ghost"
        aria-label={name ? `Model: ${name}` : "Model"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
        className="min-w-0 shrink! gap-1! px-2! font-normal"
      >
        <span className="truncate">{name ?? "Model"}</span>
        <ChevronsUpDown className="size-3.5" />
      </Button>
      {open && <ModelPicker session={session} current={current} onClose={() => setOpen(false)} />}
    </>
  );
}
