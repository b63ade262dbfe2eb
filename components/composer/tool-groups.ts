import type { OfferedTool } from "@/lib/protocol/chat-tools.ts";
import { MEMORY_TOOLS } from "@/lib/protocol/memory-limits.ts";

/** Tools that a person thinks of as one, and that share a switch. */
export type ToolGroup = { label: string; hint: string; tools: string[] };

const GROUPS: ToolGroup[] = [
  { label: "Search the web", hint: "With the engine that is set in Settings.", tools: ["web_search"] },
  { label: "Open web pages", hint: "It asks first, unless a search found the page.", tools: ["fetch_url"] },
  { label: "Read files", hint: "This chat's and its project's.", tools: ["list_files", "read_file", "search_files"] },
  { label: "Write files", hint: "Only this chat's, and you can undo it.", tools: ["write_file", "edit_file"] },
  { label: "Run JavaScript", hint: "In a sandbox, where it can read and write files.", tools: ["run_javascript"] },
  { label: "Query tables", hint: "SQL over spreadsheets and CSV files.", tools: ["run_sql"] },
  { label: "Run commands", hint: "In a shell on the server. It asks first.", tools: ["shell"] },
  { label: "Sub-agents", hint: "They have the same tools, but no memory.", tools: ["delegate"] },
  { label: "Ask you questions", hint: "The answer waits until you reply.", tools: ["ask_user"] },
  { label: "The demo's tools", hint: "They only pretend.", tools: ["demo_wait", "demo_send", "demo_notify"] },
];

/** Of the tools that are neither memory's nor an MCP server's. One that no group names has a switch of its own. */
export function groupsOf(offered: OfferedTool[]): ToolGroup[] {
  const own = offered.filter(({ name, server }) => server === undefined && !MEMORY_TOOLS.includes(name));
  const others = own.filter(({ name }) => !GROUPS.some(({ tools }) => tools.includes(name)));
  return [
    ...GROUPS.filter(({ tools }) => own.some(({ name }) => tools.includes(name))),
    ...others.map(({ name, description }) => ({ label: name, hint: description, tools: [name] })),
  ];
}
