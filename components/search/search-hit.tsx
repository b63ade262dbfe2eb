import { type ReactNode, useEffect, useState } from "react";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { type Hit, wantedHit } from "@/lib/client/search/wanted-hit.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { TranscriptParts } from "./open-hit.tsx";

const OpenHit = overlayOnDemand(() => import("./open-hit.tsx"));

/** Stands above a transcript, and takes it to the search result that was chosen for its chat. */
export function SearchHit(props: TranscriptParts): ReactNode {
  const wanted = useStore(wantedHit);
  const [hit, setHit] = useState<Hit>();
  useEffect(() => {
    if (wanted?.chatId !== props.session.id) return;
    wantedHit.set(undefined);
    setHit(wanted);
  }, [wanted, props.session]);
  return hit && <OpenHit {...props} hit={hit} onClose={() => setHit(undefined)} />;
}
