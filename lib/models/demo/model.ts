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
    async function write(whole: string, onWord: (word: string) => void): Promise<void> {
      for (const word of whole.match(/\s*\S+\s*/g) ?? []) {
        signal.throwIfAborted();
        onWord(word);
        if (wordMs > 0) await sleep(wordMs, undefined, { signal }).catch(() => {});
      }
      signal.throwIfAborted();
    }
    await write(reasoning, (word) => listener.delta("reasoning", word));
    await write(text, (word) => listener.delta("text", word));
    for (const [key, { tool, input }] of calls.entries()) {
      listener.callStart(tool);
      await write(JSON.stringify(input), (word) => listener.callInput?.(key, tool, word));
    }
    return { finish: "stop", calls: calls.map((call, key) => ({ ...call, key })) };
  },
};
