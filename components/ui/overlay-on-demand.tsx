import { type ComponentType, type ReactNode, useEffect, useEffectEvent } from "react";
import { unreachable } from "@/lib/client/api.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import { toastError } from "@/lib/client/toast.ts";

/** A dialog or menu whose code loads when it first opens. If it cannot, it says so and closes. */
export function overlayOnDemand<Props extends { onClose(): void }>(
  importView: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> & { preload(): void } {
  const { load, useModule } = onDemand(importView);
  function Overlay(props: Props): ReactNode {
    const View = useModule()?.default;
    const giveUp = useEffectEvent(() => {
      toastError(unreachable());
      props.onClose();
    });
    useEffect(() => void load().then((loaded) => loaded || giveUp()), []);
    // Esc must not stop a run while what it was meant to close is still on its way.
    return View ? <View {...props} /> : <span hidden data-overlay />;
  }
  return Object.assign(Overlay, { preload: () => void load() });
}
