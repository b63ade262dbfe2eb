import type { Tool } from "./tool.ts";

/** Adds to a step's system text what the tools on offer have to say about their use. */
export function withToolInstructions<Offer extends { system: string[]; tools: Tool[] }>(offer: Offer): Offer {
  const { system, tools } = offer;
  return { ...offer, system: [...system, ...new Set(tools.flatMap((tool) => tool.instructions ?? []))] };
}
