// One call: what its tool may do, and what becomes of its result.
import type { JSONValue } from "@ai-sdk/provider";
import { driverError } from "../../db/errors.ts";
import { asText } from "../../log/call-result.ts";
import type { EventBody } from "../../log/events.ts";
import { RESULT_LIMIT } from "../../log/history.ts";
import type { Call } from "../../log/run.ts";
import { numbered } from "../../log/sources.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { ChatFiles } from "../../protocol/files.ts";
import type { Question } from "../../protocol/receipt.ts";
import { Finding } from "../../protocol/sources.ts";
import type { RunnableTool, ToolContext, ToolResult } from "../../tools/tool.ts";
import { excerpt } from "../../util/text.ts";
import type { LoopAttempt } from "../ownership/child-attempt.ts";
import { traced } from "../tracing.ts";
import { filesOfCall } from "./call-files.ts";
import { branchOf, identityOf, type Job } from "./job.ts";

/** A card shows no more than this of a running call's output. */
const PRINT_LIMIT = 200_000;
/** Room for the note inside an excerpt, so that the history need not cut it again. */
const NOTE_LENGTH = 300;

async function ask(attempt: LoopAttempt, call: Call, question: Question): Promise<JSONValue | undefined> {
  await attempt.decide(() => {
    attempt.signal.throwIfAborted();
    return call.end ? [] : [{ type: "hook.requested", id: call.request.id, hook: { kind: "question", ...question } }];
  });
  while (call.hook && !attempt.signal.aborted) await attempt.changed();
  attempt.signal.throwIfAborted();
  return !call.end && call.answer && "output" in call.answer ? call.answer.output : undefined;
}

function contextFor(job: Job, call: Call, findings: Finding[], isOver: () => boolean): ToolContext {
  const { attempt } = job;
  const callId = call.request.id;
  let printed = 0;
  let asking: Promise<unknown> = Promise.resolve();
  return {
    ...identityOf(job, callId),
    files: filesOfCall(job, call),
    contextTokens: attempt.run.steps.at(-1)?.start.window,
    ask(question) {
      // A call has one hook at a time.
      const answer = asking.then(() => ask(attempt, call, question));
      asking = answer.catch(() => {});
      return answer;
    },
    cite: (found) => void findings.push(...Finding.array().parse(found)),
    print(text) {
      if (isOver() || !text || printed > PRINT_LIMIT) return;
      const room = PRINT_LIMIT - printed;
      printed += text.length;
      attempt.write(
        callId,
        "output",
        text.length > room ? `${text.slice(0, room)}\n[Further output is not shown.]` : text,
      );
    },
    progress(progress) {
      if (!isOver())
        attempt.setNotice(callId, { type: "data-progress", data: { ...progress, callId }, transient: true });
    },
  };
}

/** The whole of a long result becomes a file of the chat, so that a long chat loads without it. */
async function shorten(result: ToolResult, callId: string, chatFiles: ChatFiles): Promise<ToolResult> {
  const text = asText(result.output);
  // Through JSON, so that what readers get now is what they get after a reload.
  if (text.length <= RESULT_LIMIT)
    return { ...result, output: typeof result.output === "string" ? text : JSON.parse(text) };
  const whole = await chatFiles.write(`result-${callId}.txt`, text, { isResult: true }).catch(() => undefined);
  const advice = whole ? `The whole result is in the file ${whole.name}.` : "";
  const files = [...(result.files ?? []), ...(whole ? [whole] : [])];
  return { output: excerpt(text, RESULT_LIMIT - NOTE_LENGTH, advice), files };
}

/** Never rejects. After a cancellation only a success counts, if it is in time. Else `settle` says "interrupted". */
export function executeCall(job: Job, tool: RunnableTool, call: Call): Promise<void> {
  const { attempt } = job;
  const { id, input } = call.request;
  return traced("call", { "gen_ai.tool.name": tool.name, "gen_ai.tool.call.id": id }, async (span) => {
    let end: Extract<EventBody, { type: "call.ended" }> | undefined;
    const findings: Finding[] = [];
    const context = contextFor(job, call, findings, () => end !== undefined || attempt.signal.aborted);
    try {
      const result = await tool.execute(structuredClone(input), context);
      const { output, files } = await shorten(result, id, context.files);
      end = { type: "call.ended", id, outcome: "done", output, files: files?.length ? files : undefined };
    } catch (error) {
      const output = excerpt(messageOf(driverError(error)) || "The tool failed.", RESULT_LIMIT - NOTE_LENGTH);
      end = { type: "call.ended", id, outcome: "error", output };
    }
    attempt.clearNotice(id);
    const counts = !attempt.signal.aborted || (end.outcome === "done" && attempt.ownsRun && !attempt.isEnding);
    span.setAttribute("saywhen.call.outcome", counts ? end.outcome : "interrupted");
    const isCitable = end.outcome === "done" && findings.length > 0;
    const decision = (): EventBody[] => [isCitable ? { ...end, sources: numbered(findings, branchOf(job)) } : end];
    if (counts) await attempt.decide(decision).catch(() => attempt.lose());
  });
}
