// Changes to the tools of a request, for a server that refuses one of them, or their number.
import type { JSONObject, LanguageModelV4FunctionTool as Tool } from "@ai-sdk/provider";
import type { Json } from "../failure.ts";
import type { Outgoing } from "./dialect.ts";
import { plainSchema, shortHash, withKeysRenamed, withObjectRoot, withValidNames } from "./schemas.ts";

/** It has the schema's hash, so that a lesson about a tool ends when its server mends it. */
function keyOf(name: string | undefined, { offered }: Outgoing): string | undefined {
  const tool = offered.find((each) => each.name === name);
  return tool && `${name}@${shortHash(JSON.stringify(tool))}`;
}

const isTool = (key: string, { name }: Tool, request: Outgoing): boolean =>
  key.startsWith(`${name}@`) && key === keyOf(name, request);

/** The tool that an error names: OpenAI by its name, Google, Anthropic and vLLM by its place in the list. */
export function blamedTool(error: string, sent: Outgoing): string | undefined {
  const quoted = [...error.matchAll(/\b(?:function|tool)\W{1,4}([\w-]+)/gi)].map(([, name]) => name);
  const place = /function_?declarations\[(\d+)/i.exec(error) ?? /\btools?(?:[[. ]|",)(\d+)/i.exec(error);
  const named = sent.tools.find(({ name }) => quoted.includes(name));
  return keyOf((named ?? sent.tools[Number(place?.[1])])?.name, sent);
}

const mended = (tool: Tool): ReturnType<typeof withValidNames> =>
  withValidNames(withObjectRoot(tool.inputSchema as Json));

/** Earlier calls get the stand-in names too, or the model would copy the names that it may not use. */
export function withMendedSchemas(request: Outgoing): Outgoing {
  const standInsOf = new Map<string, Map<string, string>>();
  const tools = request.tools.map((tool) => {
    const { schema, standIns } = mended(tool);
    if (standIns.size > 0) standInsOf.set(tool.name, standIns);
    return { ...tool, inputSchema: schema };
  });
  const prompt = request.prompt.map((message) => {
    if (message.role !== "assistant" || standInsOf.size === 0) return message;
    const content = message.content.map((part) => {
      const standIns = part.type === "tool-call" && standInsOf.get(part.toolName);
      return standIns ? { ...part, input: withKeysRenamed(part.input, standIns) } : part;
    });
    return { ...message, content };
  });
  return { ...request, prompt, tools };
}

export function withRealNames(input: JSONObject, tool: Tool): JSONObject {
  const realNames = new Map([...mended(tool).standIns].map(([name, standIn]) => [standIn, name]));
  return withKeysRenamed(input, realNames) as JSONObject;
}

const plain = (tool: Tool): Tool => ({ ...tool, inputSchema: plainSchema(tool.inputSchema) });

export const withPlainSchemas = (request: Outgoing): Outgoing => ({ ...request, tools: request.tools.map(plain) });

export function withPlainSchemaOf(request: Outgoing, key: string): Outgoing {
  return { ...request, tools: request.tools.map((tool) => (isTool(key, tool, request) ? plain(tool) : tool)) };
}

export function withoutTool(request: Outgoing, key: string): Outgoing {
  return { ...request, tools: request.tools.filter((tool) => !isTool(key, tool, request)) };
}

/** An MCP server's tools are named `server__tool`. */
const isFromMcp = ({ name }: Tool): boolean => name.includes("__");

export function withoutMcpTools(request: Outgoing): Outgoing {
  const tools = request.tools.filter((tool) => !isFromMcp(tool));
  return tools.length > 0 ? { ...request, tools } : request;
}

/** The limit that most servers have, for one that does not name its own. */
const USUAL_TOOL_LIMIT = 128;

export function toolLimit(error: string): string {
  const named = /(?:maximum(?: length| number of \w+| of)?(?: is)?|at most|more than|exceeds|max of) (\d+)/i.exec(
    error,
  );
  return named?.[1] ?? String(USUAL_TOOL_LIMIT);
}

/** The last of the MCP servers' tools go first. */
export function withFewerTools(request: Outgoing, limit: string): Outgoing {
  const byRank = request.tools.toSorted((a, b) => Number(isFromMcp(a)) - Number(isFromMcp(b)));
  const kept = new Set(byRank.slice(0, Number(limit)));
  return { ...request, tools: request.tools.filter((tool) => kept.has(tool)) };
}
