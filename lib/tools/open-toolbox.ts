import type { McpControl } from "../protocol/mcp.ts";
import { BUILT_INS, type BuiltIn, type BuiltInSettings, loadBuiltIns } from "./built-in/catalog.ts";
import { type McpOptions, openMcp } from "./mcp/open-mcp.ts";
import type { Tool, ToolRequest, ToolSource } from "./tool.ts";

/** What is offered beside the tools of MCP servers. */
export type Offer = {
  /** A program's own tools. One that has a built-in tool's name replaces it. */
  tools?: Tool[];
  /** The built-in tools that there are. */
  catalog?: Record<string, BuiltIn>;
  /** Which of those. The default is all of them. */
  builtIns?: readonly string[];
};

export type ToolboxOptions = McpOptions & Offer & { settings: BuiltInSettings };

export type Toolbox = ToolSource & {
  /** Other tools, beside the same MCP servers. */
  offering(offer: Offer): ToolSource;
  mcp: McpControl;
  close(): Promise<void>;
};

export function openToolbox(options: ToolboxOptions): Toolbox {
  const mcp = openMcp(options);

  function offering({ tools: ownTools = [], catalog = BUILT_INS, builtIns }: Offer): ToolSource {
    const names = Object.keys(catalog);
    const unknown = builtIns?.find((name) => !names.includes(name));
    if (unknown) throw new TypeError(`"${unknown}" is no built-in tool. They are ${names.join(", ")}.`);
    const chosen = Object.fromEntries(Object.entries(catalog).filter(([name]) => builtIns?.includes(name) ?? true));
    const localNames = new Set([...names, ...ownTools.map(({ name }) => name)]);
    const offers = new WeakMap<Tool[], Map<string, Promise<Tool[]>>>();

    async function assemble(mcpTools: Tool[], request: ToolRequest): Promise<Tool[]> {
      const builtIn = await loadBuiltIns(chosen, request, options.settings);
      return [...new Map([...builtIn, ...mcpTools, ...ownTools].map((tool) => [tool.name, tool])).values()];
    }

    return {
      async list(request) {
        const needed = request.needed?.filter((name) => !localNames.has(name));
        const mcpTools = await mcp.tools({ ...request, needed });
        const byAudience = offers.get(mcpTools) ?? new Map<string, Promise<Tool[]>>();
        const audience = `${request.admin} ${request.demo}`;
        const offer = byAudience.get(audience) ?? assemble(mcpTools, request);
        offers.set(mcpTools, byAudience.set(audience, offer));
        return offer;
      },
      hasBuiltIn: (name) => Object.hasOwn(chosen, name),
      isReplaced: async (tool, revision) => !localNames.has(tool) && mcp.isReplaced(tool, revision),
    };
  }

  return { ...offering(options), offering, mcp: mcp.control, close: mcp.close };
}
