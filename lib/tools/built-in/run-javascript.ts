import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { z } from "zod";
import { messageOf } from "../../protocol/errors.ts";
import { OverLimit, runInWorker } from "../../workers/pool.ts";
import { defineTool } from "../define-tool.ts";
import type { RunnableTool } from "../tool.ts";
import type { Script, ScriptOutcome } from "./javascript.worker.ts";
import { FILE_LIMITS, serveFiles } from "./script-files.ts";

const LIMITS = { seconds: 30, megabytes: 128, characters: 40_000 };

export function runJavascript({ seconds, ...limits } = LIMITS): RunnableTool {
  return defineTool({
    name: "run_javascript",
    description:
      "Run JavaScript in a sandbox, to calculate or to transform data. Returns the console's output and the value " +
      `of the last expression. This chat's files are at hand, without await: files.list() gives ` +
      "[{ name, size, mediaType }], files.read(name) text, files.bytes(name) a Uint8Array, and " +
      "files.write(name, textOrBytes) creates or replaces one. Writes are stored only if the script completes. " +
      "There are no modules, timers, Intl or network, and no variable is kept between calls. " +
      `Limits: ${seconds} s, ${limits.megabytes} MB of memory, files of ${FILE_LIMITS.megabytes} MB.`,
    input: z.object({ code: z.string() }),
    contained: true,
    async execute({ code }, context) {
      const { userId, signal } = context;
      let printed = "";
      const print = (text: string): void => {
        printed += text;
        context.print(text);
      };
      const { port1: prints, port2: output } = new MessageChannel();
      prints.on("message", print);
      const files = serveFiles(context.files);
      const script: Script = { code, ...limits, output, files: files.line };
      const job = { userId, signal, seconds, priority: "tool" } as const;
      const outcome = await runInWorker<ScriptOutcome>("javascript", script, job, [output, files.line.port]).catch(
        (error: unknown) => ({
          error: error instanceof OverLimit ? `The script was ended after ${seconds} s.` : messageOf(error),
        }),
      );
      // The outcome comes by another channel, and can overtake the last lines.
      for (let late = receiveMessageOnPort(prints); late; late = receiveMessageOnPort(prints)) print(late.message);
      prints.close();
      files.close();
      signal.throwIfAborted();
      if ("error" in outcome) throw new Error(printed + outcome.error);
      const written = outcome.writes.length > 0 ? await context.files.writeAll(outcome.writes) : [];
      const said = printed + written.map(({ name, size }) => `Wrote ${name} (${size} bytes).\n`).join("");
      return said && outcome.result === "undefined" ? said.trimEnd() : `${said}Result: ${outcome.result}`;
    },
  });
}
