import type { McpControl } from "../protocol/mcp.ts";
import type { Settings } from "../settings/settings.ts";
import { askUser } from "./built-in/ask-user.ts";
import { demoTools } from "./built-in/demo.ts";
import { fetchUrl } from "./built-in/fetch-url.ts";
import { fileTools } from "./built-in/files.ts";
import { runJavascript } from "./built-in/run-javascript.ts";
import { shell } from "./built-in/shell.ts";
import { type McpOptions, openMcp } from "./mcp/open-mcp.ts";
import type { Tool, ToolRequest, ToolSource } from "./tool.ts";

export type ToolboxOptions = McpOptions & {
  settings: Pick<Settings, "shell" | "fetchAllowedHosts">;
  /** A program's own tools. One that has a built-in tool's name replaces it. */
  tools?: Tool[];
};

export type Toolbox = ToolSource & { mcp: McpControl; close(): Promise<void> };

export function openToolbox(options: ToolboxOptions): Toolbox {
  const { settings, tools: ownTools = [] } = options;
  const mcp = openMcp(options);
  const forEveryone = [askUser, runJavascript(), fetchUrl(settings.fetchAllowedHosts), ...fileTools];
  const localNames = new Set([...forEveryone, shell, ...demoTools, ...ownTools].map(({ name }) => name));
  const offers = new WeakMap<Tool[], Map<string, Tool[]>>();

  function assemble(mcpTools: Tool[], { admin, demo }: ToolRequest): Tool[] {
    const builtIn = [...forEveryone, ...(admin && settings.shell ? [shell] : []), ...(demo ? demoTools : [])];
    return [...new Map([...builtIn, ...mcpTools, ...ownTools].map((tool) => [tool.name, tool])).values()];
  }

  return {
    async list(request) {
      const mcpTools = await mcp.tools({ ...request, needed: request.needed?.filter((name) => !localNames.has(name)) });
      const byAudience = offers.get(mcpTools) ?? new Map<string, Tool[]>();
      const audience = `${request.admin} ${request.demo}`;
      const offer = byAudience.get(audience) ?? assemble(mcpTools, request);
      offers.set(mcpTools, byAudience.set(audience, offer));
      return offer;
    },
    isReplaced: async (tool, revision) => !localNames.has(tool) && mcp.isReplaced(tool, revision),
    mcp: mcp.control,
    close: mcp.close,
  };
}
