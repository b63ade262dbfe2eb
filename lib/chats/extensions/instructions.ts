import type { Extension } from "../../agent/extension.ts";

/** The person's own instructions, then the chat's. A program's stand in for the person's, and are not theirs to read. */
export const addInstructions = (hasOwnInstructions: boolean): Extension => ({
  beforeStep({ profile, options }, offer) {
    const [own, chatInstructions] = [profile.instructions ?? "", options.instructions ?? ""];
    return {
      ...offer,
      system: [...offer.system, own, chatInstructions],
      given: { ...offer.given, ownInstructions: hasOwnInstructions ? "" : own, chatInstructions },
    };
  },
});
