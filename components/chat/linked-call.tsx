import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import type { TranscriptParts } from "@/components/search/open-hit.tsx";
import { onDemand } from "@/lib/client/on-demand.ts";

const showCall = onDemand(() => import("./show-call.tsx"));

function Show(props: TranscriptParts & { callId: string }): ReactNode {
  const ShowCall = showCall.useModule()?.default;
  return ShowCall && <ShowCall {...props} />;
}

/** Takes a transcript to the card that `?call=` names. */
export function LinkedCall(props: TranscriptParts): ReactNode {
  const callId = useSearchParams().get("call");
  return callId && <Show {...props} callId={callId} />;
}
