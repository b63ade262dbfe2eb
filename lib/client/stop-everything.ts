import { activeRuns, countWaiting } from "./active-runs.ts";
import { api } from "./api.ts";
import { plural } from "./format.ts";
import { announceChatsChanged, heldChats, runningHere } from "./tab-chats.ts";

/** Stops all of this person's runs, and resolves with words that say what it did. */
export async function stopEverything(): Promise<string> {
  const waited = countWaiting(activeRuns.get());
  const here = runningHere.get();
  try {
    const { stopped } = await api<{ stopped: number }>("/api/stop", { body: {} });
    if (stopped === 0) return "Nothing is running any more.";
    const dropped = waited > 0 ? `, and dropped ${plural(waited, "request")} that waited for you` : "";
    return `Stopped ${plural(stopped, "answer")}${dropped}. All that was written is kept.`;
  } finally {
    // A chat's own Stop also reaches a message that is still on its way, and is sent again while the network is down.
    for (const id of here) void heldChats.get(id)?.stop();
    announceChatsChanged();
  }
}
