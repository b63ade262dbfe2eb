import { createHash } from "node:crypto";

/** What every provider accepts. */
export const isValidName = (name: string): boolean => /^[A-Za-z][\w-]{0,63}$/.test(name);

function simplified(text: string, length: number): string {
  const letters = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return (letters.match(/[A-Za-z0-9-]+/g) ?? []).join("_").slice(0, length);
}

const hashedPrefix = (server: string): string => simplified(server, 16).replace(/^[^A-Za-z]+/, "") || "mcp";

/**
 * The name under which the model is offered an MCP tool. It depends on these two names alone, because histories and
 * "always allow" remember it: another server's coming or going must never move it to a different tool.
 */
export function mcpToolName(server: string, tool: string): string {
  const plain = `${server}__${tool}`;
  const splitsOneWay = plain.indexOf("__") === server.length;
  if (splitsOneWay && isValidName(plain)) return plain;
  const hash = createHash("sha256").update(JSON.stringify([server, tool]));
  return `${hashedPrefix(server)}__${simplified(tool, 37) || "tool"}_${hash.digest("hex").slice(0, 8)}`;
}

/** Which of these servers a name that `mcpToolName` gave can belong to. Several, if simplifying it left no way to tell. */
export function serversOfTool(name: string, servers: string[]): string[] {
  const [, prefix, simpleTool = ""] = /^(.+?)__(.+)_[0-9a-f]{8}$/.exec(name) ?? [];
  const certain = servers.filter((server) =>
    [name.slice(`${server}__`.length), simpleTool].some((tool) => mcpToolName(server, tool) === name),
  );
  return certain.length > 0 ? certain : servers.filter((server) => hashedPrefix(server) === prefix);
}
