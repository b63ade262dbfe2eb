import type { Extension } from "../../agent/extension.ts";

/** The person's own instructions, then the chat's. */
export const addInstructions: Extension = {
  beforeStep: ({ profile, options }, offer) => ({
    ...offer,
    system: [...offer.system, profile.instructions ?? "", options.instructions ?? ""],
  }),
};
