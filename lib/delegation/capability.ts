import type { Extension } from "../agent/extension.ts";
import type { Capability } from "../capability.ts";
import { delegationRoutes, type OnWatching } from "./routes.ts";

/** A sub-agent can delegate once more, and the next cannot. */
const DEEPEST = 2;

const ROLE =
  "You are a sub-agent: another agent has given you the task below, and reads only your last message. " +
  "Make that a complete report.";

const briefSubAgents: Extension = {
  beforeStep({ depth }, offer) {
    if (depth === 0) return offer;
    const tools = offer.tools.filter((tool) => depth < DEEPEST || !("task" in tool));
    return { ...offer, system: [...offer.system, ROLE], tools };
  },
};

export const delegationCapability = (onWatching?: OnWatching): Capability => ({
  routes: (agent) => delegationRoutes(agent, onWatching),
  tools: { delegate: { load: async () => (await import("./delegate-tool.ts")).delegateTool } },
  extensions: () => [briefSubAgents],
});
