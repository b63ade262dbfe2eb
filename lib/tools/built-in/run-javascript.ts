import { z } from "zod";
import { messageOf } from "../../protocol/errors.ts";
import { withDeadline } from "../../util/deadline.ts";
import { defineTool } from "../define-tool.ts";
import type { RunnableTool } from "../tool.ts";
import { runWorker } from "./run-worker.ts";

export type Script = { code: string; megabytes: number; characters: number };

const LIMITS = { seconds: 30, megabytes: 128, characters: 40_000 };

// It is not marked read-only, so that a step's scripts run one at a time and its memory limit stays a limit.
export function runJavascript({ seconds, ...limits } = LIMITS): RunnableTool {
  return defineTool({
    name: "run_javascript",
    description:
      "Run JavaScript in a sandbox, to calculate or to transform data. Returns the console's output and the value " +
      `of the last expression. There are no modules, timers, Intl, files or network. Limit: ${seconds} s. ` +
      "Nothing is kept between calls.",
    input: z.object({ code: z.string() }),
    async execute({ code }, context) {
      let printed = "";
      const print = (text: string): void => {
        printed += text;
        context.print(text);
      };
      const script: Script = { code, ...limits };
      const deadline = { ms: seconds * 1000, message: `The script was ended after ${seconds} s.` };
      try {
        const value = await withDeadline(context.signal, deadline, (signal) =>
          runWorker("javascript", script, { signal, print }),
        );
        return printed && value === "undefined" ? printed.trimEnd() : `${printed}Result: ${value}`;
      } catch (error) {
        context.signal.throwIfAborted();
        throw new Error(printed + messageOf(error));
      }
    },
  });
}
