import { asSchema, type FlexibleSchema, type JSONSchema7 } from "ai";
import { z } from "zod";
import { defineTool, type ToolDefinition } from "../tools/define-tool.ts";
import type { CallIdentity, RunnableTool } from "../tools/tool.ts";
import type { PendingCall, Tool } from "./types.ts";
import { hostUserId } from "./users.ts";

type InputOf = { input: ToolDefinition<unknown>["input"]; parse?(input: unknown): Promise<unknown> };

function isPlainJsonSchema(schema: Tool["inputSchema"]): schema is JSONSchema7 {
  return typeof schema === "object" && !("~standard" in schema) && !("jsonSchema" in schema);
}

async function inputOf(given: Tool["inputSchema"]): Promise<InputOf> {
  if (given instanceof z.ZodType || isPlainJsonSchema(given)) return { input: given };
  const { jsonSchema, validate } = asSchema(given as FlexibleSchema);
  async function parse(input: unknown): Promise<unknown> {
    const result = (await validate?.(input)) ?? { success: true, value: input };
    if (!result.success) throw result.error;
    return result.value;
  }
  return { input: await jsonSchema, parse };
}

function callOf({ signal, callId, chatId, runId, userId }: CallIdentity): PendingCall {
  const owner = { userId: hostUserId(userId), chatId, runId };
  return { ...owner, signal, callId, abortSignal: signal, toolCallId: callId, context: owner, messages: [] };
}

/** An AI SDK tool may yield preliminary results. The last is its result. */
async function finalResult(result: unknown, signal: AbortSignal): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) if (signal.aborted) throw signal.reason;
  return last;
}

async function runnableTool([name, tool]: [string, Tool]): Promise<RunnableTool> {
  const { description = "", readOnly, needsApproval } = tool;
  if (!tool.inputSchema || !tool.execute) throw new TypeError(`The tool "${name}" needs inputSchema and execute.`);
  if (typeof description !== "string") throw new TypeError(`The description of the tool "${name}" must be text.`);
  const { input, parse = async (given) => given } = await inputOf(tool.inputSchema);
  return defineTool({
    name,
    description,
    input,
    readOnly,
    needsApproval:
      typeof needsApproval === "function"
        ? async (given, call) => needsApproval(await parse(given), callOf(call))
        : Boolean(needsApproval),
    async execute(given, context) {
      const parsed = await parse(given);
      context.signal.throwIfAborted();
      return finalResult(
        tool.execute(parsed, { ...callOf(context), ask: context.ask, cite: context.cite }),
        context.signal,
      );
    },
  });
}

export const runnableTools = (tools: object): Promise<RunnableTool[]> =>
  Promise.all(Object.entries(tools).map(runnableTool));
