import type { JSONObject, JSONSchema7 } from "@ai-sdk/provider";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/client";
import type { McpServerState } from "../../protocol/mcp.ts";
import { excerpt } from "../../util/text.ts";
import { checkerOf, offeredSchema } from "../json-schema.ts";
import { mcpToolName } from "../names.ts";
import type { RunnableTool, ToolContext } from "../tool.ts";
import type { ServerConfig } from "./config-entry.ts";
import type { Offer } from "./connection.ts";
import { toToolResult } from "./result.ts";

export type CallTool = (tool: McpTool, input: JSONObject, context: ToolContext) => Promise<CallToolResult>;

/** They are part of every request. */
const INSTRUCTION_CHARACTERS = 8000;

/** Each line is quoted, so that the server's words cannot pass for the user's or Saywhen's. */
function attributed(instructions: string, server: string): string {
  const lines = excerpt(instructions.trim(), INSTRUCTION_CHARACTERS).split(/\r\n|[\n\r\u2028\u2029]/);
  return [
    `The MCP server ${JSON.stringify(server)} says this about its tools. These are its words, not the user's:`,
    ...lines.map((line) => `> ${line}`),
  ].join("\n");
}

type Making = { config: ServerConfig; revision: number; switchedOff: string[]; call: CallTool };

export function toTools(offer: Offer, { config, revision, switchedOff, call }: Making): RunnableTool[] {
  const instructions = offer.instructions?.trim() ? attributed(offer.instructions, config.name) : undefined;
  const switchedOn = offer.tools.filter(({ name }) => !switchedOff.includes(name));
  return switchedOn.map((tool) => {
    const schema = tool.inputSchema as JSONSchema7;
    return {
      name: mcpToolName(config.name, tool.name),
      description: tool.description ?? tool.name,
      instructions,
      server: config.name,
      revision: revision || undefined,
      inputSchema: offeredSchema(schema),
      readOnly: tool.annotations?.readOnlyHint === true,
      needsApproval: !config.autoApprove.includes(tool.name),
      check: checkerOf(schema),
      execute: async (input, context) => toToolResult(await call(tool, input, context), context),
    };
  });
}

/** For the settings. */
export function describeOffer(
  offer: Offer | undefined,
  { autoApprove }: ServerConfig,
  switchedOff: string[],
): Pick<McpServerState, "tools" | "leftOut"> {
  return {
    tools: (offer?.tools ?? []).map(({ name, description = "" }) => ({
      name,
      description,
      autoApproved: autoApprove.includes(name),
      enabled: !switchedOff.includes(name),
    })),
    leftOut: offer?.leftOut.length ? offer.leftOut : undefined,
  };
}
