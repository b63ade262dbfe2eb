import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { z } from "zod";
import { messageOf } from "../../protocol/errors.ts";
import { OverLimit, runInWorker } from "../../workers/pool.ts";
import { defineTool } from "../define-tool.ts";
import type { RunnableTool } from "../tool.ts";
import type { Script, ScriptOutcome } from "./javascript.worker.ts";

const LIMITS = { seconds: 30, megabytes: 128, characters: 40_000 };

export function runJavascript({ seconds, ...limits } = LIMITS): RunnableTool {
  return defineTool({
    name: "run_javascript",
    description:
      "Run JavaScript in a sandbox, to calculate or to transform data. Returns the console's output and the value " +
      `of the last expression. There are no modules, timers, Intl, files or network. Limit: ${seconds} s. ` +
      "Nothing is kept between calls.",
    input: z.object({ code: z.string() }),
    async execute({ code }, context) {
      const { userId, signal } = context;
      let printed = "";
      const print = (text: string): void => {
        printed += text;
        context.print(text);
      };
      const { port1: prints, port2: output } = new MessageChannel();
      prints.on("message", print);
      const script: Script = { code, ...limits, output };
      const job = { userId, signal, seconds, priority: "tool" } as const;
      const outcome = await runInWorker<ScriptOutcome>("javascript", script, job, [output]).catch((error: unknown) => ({
        error: error instanceof OverLimit ? `The script was ended after ${seconds} s.` : messageOf(error),
      }));
      // The outcome comes by another channel, and can overtake the last lines.
      for (let late = receiveMessageOnPort(prints); late; late = receiveMessageOnPort(prints)) print(late.message);
      prints.close();
      signal.throwIfAborted();
      if ("error" in outcome) throw new Error(printed + outcome.error);
      return printed && outcome.result === "undefined" ? printed.trimEnd() : `${printed}Result: ${outcome.result}`;
    },
  });
}
