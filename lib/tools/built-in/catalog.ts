// The built-in tools by name. Each is loaded when it is first offered, and one that is not offered costs nothing.
import type { Settings } from "../../settings/settings.ts";
import type { Tool, ToolRequest } from "../tool.ts";

export type BuiltInSettings = Pick<Settings, "shell" | "fetchAllowedHosts" | "fetchProxy">;

export type BuiltIn = {
  load(settings: BuiltInSettings): Promise<Tool | Tool[]>;
  /** Absent: to everyone. */
  isOffered?(request: ToolRequest, settings: BuiltInSettings): boolean;
};

const files: BuiltIn = { load: async () => (await import("./files.ts")).fileTools };
const demo: BuiltIn = { load: async () => (await import("./demo.ts")).demoTools, isOffered: (request) => request.demo };

/** Those that need nothing but a call's context. A capability brings its own. */
export const BUILT_INS: Record<string, BuiltIn> = {
  ask_user: { load: async () => (await import("./ask-user.ts")).askUser },
  run_javascript: { load: async () => (await import("./run-javascript.ts")).runJavascript() },
  fetch_url: {
    load: async (settings) =>
      (await import("./fetch-url.ts")).fetchUrl(settings.fetchAllowedHosts, undefined, settings.fetchProxy),
  },
  list_files: files,
  read_file: files,
  write_file: files,
  edit_file: files,
  shell: {
    load: async () => (await import("./shell.ts")).shell,
    isOffered: (request, settings) => request.admin && settings.shell,
  },
  demo_wait: demo,
  demo_send: demo,
  demo_notify: demo,
};

/** Those of these tools that this request is offered. */
export async function loadBuiltIns(
  catalog: Record<string, BuiltIn>,
  request: ToolRequest,
  settings: BuiltInSettings,
): Promise<Tool[]> {
  const loading = Object.entries(catalog).map(async ([name, { load, isOffered }]) => {
    if (isOffered && !isOffered(request, settings)) return [];
    return [await load(settings)].flat().filter((tool) => tool.name === name);
  });
  return (await Promise.all(loading)).flat();
}
