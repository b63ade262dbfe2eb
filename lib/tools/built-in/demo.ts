// Offered to the demo model alone, so that a newcomer can try Stop and an approval with nothing at stake.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { defineTool } from "../define-tool.ts";

const demoWait = defineTool({
  name: "demo_wait",
  description: "A demonstration of a long tool call. It only waits.",
  input: z.object({ seconds: z.number().min(0).max(600) }),
  contained: true,
  async execute({ seconds }, { signal, progress }) {
    for (let done = 0; done < seconds; done++) {
      progress({ done, total: seconds, message: `Waited ${done} of ${seconds} s` });
      await sleep(Math.min(1, seconds - done) * 1000, undefined, { signal });
    }
    return `Waited ${seconds} s.`;
  },
});

const MESSAGE = {
  input: z.object({ to: z.string(), text: z.string() }),
  execute: ({ to }: { to: string }): string => `This is a demonstration: nothing was sent to ${to}.`,
};

const demoSend = defineTool({
  ...MESSAGE,
  name: "demo_send",
  description: "A demonstration of a tool that needs approval. It sends nothing.",
  needsApproval: true,
});

const demoNotify = defineTool({
  ...MESSAGE,
  name: "demo_notify",
  description: "A demonstration of a call that Undo cannot take back. It sends nothing.",
});

export const demoTools = [demoWait, demoSend, demoNotify];
