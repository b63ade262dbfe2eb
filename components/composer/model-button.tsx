import { ChevronsUpDown, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { Notice } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { receiptOf } from "@/lib/client/chat/turn.ts";
import { useModelCatalog } from "@/lib/client/me.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ModelCatalog } from "@/lib/protocol/accounts.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import { DEMO_PROVIDER } from "@/lib/protocol/providers.ts";
import { useOptions } from "./use-options.ts";

export const ModelPicker = overlayOnDemand(() => import("./model-picker.tsx"));

/** What the server makes of a choice that leaves out the provider, the model or both. */
function modelOf({ provider, model }: ModelChoice, catalog?: ModelCatalog): ModelChoice {
  if (!provider && !model) return catalog?.default ?? {};
  // The demo gives way as soon as a provider is connected.
  const isDemo = provider === DEMO_PROVIDER;
  const serving = catalog?.providers.find(({ id }) => !provider || isDemo || id === provider);
  if (!serving) return { provider, model };
  return { provider: serving.id, model: (!isDemo && model) || serving.defaultModel };
}

/** The model that the chat's next message goes to, and whether its provider is no longer connected. */
function useChatModel(session: Session): { current: ModelChoice; isGone: boolean; reload(): unknown } {
  const options = useOptions(session);
  // Listing models can mean asking every provider, so the picker does that and not each chat that is opened.
  const { value: catalog, reload } = useModelCatalog({ revalidateIfStale: false, revalidateOnFocus: false });
  const current = modelOf(options, catalog);
  const isGone = Boolean(catalog && current.provider && !catalog.providers.some(({ id }) => id === current.provider));
  return { current, isGone, reload };
}

export function ModelButton({ session }: { session: Session }): ReactNode {
  const [open, setOpen] = useState(false);
  const { current, isGone } = useChatModel(session);
  const name = current.provider === DEMO_PROVIDER ? "Demo model" : current.model;
  return (
    <>
      <Button
        variant="ghost"
        aria-label={isGone ? "Model: unavailable. Choose a model" : name ? `Model: ${name}` : "Model"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
        className="min-w-0 shrink! gap-1! px-2! font-normal"
      >
        {isGone && <TriangleAlert className="text-warn" />}
        <span className="truncate">{isGone ? "Choose a model" : (name ?? "Model")}</span>
        <ChevronsUpDown className="size-3.5" />
      </Button>
      {open && <ModelPicker session={session} current={current} onClose={() => setOpen(false)} />}
    </>
  );
}

export function MissingProvider({ session }: { session: Session }): ReactNode {
  const { current, isGone, reload } = useChatModel(session);
  const hasFailed = useStore(
    session.state,
    ({ problem, turns }) => problem !== undefined || receiptOf(turns.at(-1))?.reason === "provider",
  );
  // The list may be older than the provider's removal, or than its being connected.
  const isInDoubt = hasFailed || isGone;
  const readAgain = useEffectEvent(reload);
  useEffect(() => void (isInDoubt && readAgain()), [isInDoubt]);
  return (
    isGone && (
      <Notice tone="warn">
        The provider of {current.model ? `“${current.model}”` : "this chat's model"} is no longer connected. Choose a
        model below: the chat is not sent anywhere else until you do.
      </Notice>
    )
  );
}
