import type { JSONObject, JSONSchema7 } from "@ai-sdk/provider";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/client";
import { checkerOf, offeredSchema } from "../json-schema.ts";
import { mcpToolName } from "../names.ts";
import type { RunnableTool, ToolContext } from "../tool.ts";
import type { ServerConfig } from "./config-entry.ts";
import { toToolResult } from "./result.ts";

export type CallTool = (tool: string, input: JSONObject, context: ToolContext) => Promise<CallToolResult>;

export function toTool(tool: McpTool, config: ServerConfig, call: CallTool): RunnableTool {
  const schema = tool.inputSchema as JSONSchema7;
  return {
    name: mcpToolName(config.name, tool.name),
    description: tool.description ?? tool.title ?? tool.name,
    inputSchema: offeredSchema(schema),
    readOnly: tool.annotations?.readOnlyHint === true,
    needsApproval: !config.autoApprove.includes(tool.name),
    check: checkerOf(schema),
    execute: async (input, context) => toToolResult(await call(tool.name, input, context), context),
  };
}
