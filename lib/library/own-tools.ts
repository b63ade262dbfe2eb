import { asSchema, type FlexibleSchema, type JSONSchema7 } from "ai";
import { z } from "zod";
import { defineTool, type ToolDefinition } from "../tools/define-tool.ts";
import type { RunnableTool } from "../tools/tool.ts";
import type { Tool } from "./types.ts";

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

async function runnableTool([name, tool]: [string, Tool]): Promise<RunnableTool> {
  if (!tool.inputSchema || !tool.execute) throw new TypeError(`The tool "${name}" needs inputSchema and execute.`);
  const { input, parse } = await inputOf(tool.inputSchema);
  return defineTool({
    name,
    description: tool.description ?? "",
    input,
    readOnly: tool.readOnly,
    // The AI SDK also allows a function here. Asking every time is the safe reading of one.
    needsApproval: Boolean(tool.needsApproval),
    async execute(given, { signal, callId, ask }) {
      // The last two are the AI SDK's names, so that a tool written for it stops too.
      const call = { signal, callId, ask, abortSignal: signal, toolCallId: callId };
      const parsed = parse ? await parse(given) : given;
      signal.throwIfAborted();
      return tool.execute(parsed, call);
    },
  });
}

export const runnableTools = (tools: object): Promise<RunnableTool[]> =>
  Promise.all(Object.entries(tools).map(runnableTool));
