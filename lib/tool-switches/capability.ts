// A chat's switches for its tools and MCP servers: the options `toolsOff` and `serversOff`.
import { randomUUID } from "node:crypto";
import type { Agent } from "../agent/agent.ts";
import type { Extension } from "../agent/extension.ts";
import type { Capability, CoreServices } from "../capability.ts";
import { loadChat } from "../db/chat-rows.ts";
import type { Database } from "../db/database.ts";
import { type Route, route } from "../http/route.ts";
import type { ChatOptions } from "../protocol/chat-options.ts";
import { ToolList, ToolsQuery } from "../protocol/chat-tools.ts";
import type { McpControl } from "../protocol/mcp.ts";
import type { Tool } from "../tools/tool.ts";

const isOff = ({ toolsOff, serversOff }: ChatOptions, { name, server }: Pick<Tool, "name" | "server">): boolean =>
  !!toolsOff?.includes(name) || (server !== undefined && !!serversOff?.includes(server));

const honourSwitches = (database: Database): Extension => ({
  beforeStep: ({ options }, offer) => ({ ...offer, tools: offer.tools.filter((tool) => !isOff(options, tool)) }),
  // Read anew, because a tool can be switched off while a run goes on or waits.
  async refuseCall({ chatId, options }, tool) {
    const now = (await loadChat(database, chatId))?.options ?? options;
    return isOff(now, tool) ? `the user has switched the tool ${tool.name} off in this chat` : undefined;
  },
});

const listRoute = (agent: Agent, mcp: McpControl): Route =>
  route(
    "GET /api/tools",
    {
      summary: "List the tools and MCP servers that a chat can have, whatever its switches say",
      query: ToolsQuery,
      replies: { 200: { description: "It starts the MCP servers that are not running.", schema: ToolList } },
    },
    async ({ user, query, request }) => {
      const chat = agent.chat(query.chatId ?? randomUUID(), user.id);
      const [tools, { servers }] = await Promise.all([chat.tools(request.signal), mcp.overview(user.id)]);
      const names = servers.filter(({ state }) => state !== "off").map(({ name }) => name);
      return Response.json({ tools, servers: names } satisfies ToolList);
    },
  );

export const toolSwitchesCapability = ({ database, mcp }: CoreServices): Capability => ({
  routes: (agent) => [listRoute(agent, mcp)],
  extensions: () => [honourSwitches(database)],
});
