// The client refuses a whole list of tools for one entry that is out of shape, so each is mended or left out first.
import type { JSONRPCMessage, Tool as McpTool } from "@modelcontextprotocol/client";
import { excerpt } from "../../util/text.ts";
import { isObject } from "./is-object.ts";

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Only the fields that Saywhen uses are kept, so a fault in any other costs nothing. Text says why it cannot be used. */
function mendTool(entry: unknown): McpTool | string {
  if (!isObject(entry) || typeof entry.name !== "string" || !entry.name) return "A tool without a name was left out.";
  const { name, annotations, execution } = entry;
  const leftOut = (why: string): string => `The tool ${JSON.stringify(excerpt(name, 200))} was left out: ${why}.`;
  if (isObject(execution) && execution.taskSupport === "required") return leftOut("it only runs as an MCP task");
  const schema = entry.inputSchema ?? {};
  if (!isObject(schema) || ![schema.type ?? "object"].flat().includes("object")) {
    return leftOut("the server does not describe its input as an object");
  }
  const { properties, required, $schema, ...rest } = schema;
  const inputSchema = {
    ...rest,
    type: "object",
    ...(typeof $schema === "string" && { $schema }),
    ...(isObject(properties) && { properties }),
    ...(Array.isArray(required) && { required: required.filter((key) => typeof key === "string") }),
  } as McpTool["inputSchema"];
  return {
    name,
    description: textOf(entry.description) ?? textOf(entry.title),
    inputSchema,
    annotations: { readOnlyHint: isObject(annotations) && annotations.readOnlyHint === true },
  };
}

/** Any message but a list of tools passes as it is. */
export function mendToolList(message: JSONRPCMessage, onLeftOut: (why: string) => void): JSONRPCMessage {
  if (!("result" in message) || !Array.isArray(message.result.tools)) return message;
  const tools: McpTool[] = [];
  for (const mended of message.result.tools.map(mendTool)) {
    if (typeof mended === "string") onLeftOut(mended);
    else tools.push(mended);
  }
  return { ...message, result: { ...message.result, tools, nextCursor: message.result.nextCursor ?? undefined } };
}
