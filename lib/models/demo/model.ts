// Answers while no provider is connected, so that a newcomer can try Stop at once.
import { setTimeout as sleep } from "node:timers/promises";
import { DEMO_PROVIDER } from "../../protocol/providers.ts";
import type { Model } from "../model.ts";
import { replyTo } from "./script.ts";

export const demoModel: Model = {
  provider: DEMO_PROVIDER,
  name: "demo",
  origin: DEMO_PROVIDER,
  async step(request, listener) {
    const { signal } = request;
    const { reasoning = "", text, calls = [], wordMs = 12 } = replyTo(request);
    for (const [kind, whole] of [
      ["reasoning", reasoning],
      ["text", text],
    ] as const) {
      for (const word of whole.match(/\s*\S+\s*/g) ?? []) {
        signal.throwIfAborted();
        listener.delta(kind, word);
        if (wordMs > 0) await sleep(wordMs, undefined, { signal }).catch(() => {});
      }
    }
    for (const call of calls) {
      signal.throwIfAborted();
      listener.callStart(call.tool);
    }
    signal.throwIfAborted();
    return { finish: "stop", calls };
  },
};
