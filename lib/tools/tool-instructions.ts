import type { Tool } from "./tool.ts";

type Offer = { system: string[]; tools: Tool[] };

/** Adds to a step's system text what the tools on offer have to say about their use. */
export function withToolInstructions({ system, tools }: Offer): Offer {
  return { system: [...system, ...new Set(tools.flatMap((tool) => tool.instructions ?? []))], tools };
}
