// What a run's log says that it remembered and forgot.
import { createHash } from "node:crypto";
import type { Call, Run } from "../log/run.ts";

/** Short, because the model reads one for each memory, and has to copy it to forget. */
export const shortId = (unique: string): string => createHash("sha256").update(unique).digest("hex").slice(0, 10);

/** A call that Stop interrupted may have got as far as its change. */
const mayHaveRun = ({ request, end }: Call, tool: string): boolean =>
  request.tool === tool && (end?.outcome === "done" || end?.outcome === "interrupted");

/** A new memory's id follows from its call's, so it is known even if the call left no result. */
export const idMadeBy = (callId: string): string => shortId(callId);

/** The memory whose text is this call's input. It is an older one if the text was known already. */
export function rememberedBy(call: Call): string | undefined {
  if (!mayHaveRun(call, "remember")) return undefined;
  const id = (call.end?.output as { id?: unknown } | null | undefined)?.id;
  return typeof id === "string" ? id : idMadeBy(call.request.id);
}

/** What is remembered and forgotten again within the run is in neither. */
export function changesOf({ calls }: Run): { added: string[]; forgotten: string[] } {
  const added = calls.flatMap((call) => {
    const id = rememberedBy(call);
    return id === idMadeBy(call.request.id) ? id : [];
  });
  const forgotten = calls.filter((call) => mayHaveRun(call, "forget")).map(({ request }) => String(request.input.id));
  return {
    added: added.filter((id) => !forgotten.includes(id)),
    forgotten: forgotten.filter((id) => !added.includes(id)),
  };
}
