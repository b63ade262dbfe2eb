import type { Extension } from "../agent/extension.ts";

const ABOUT_FILES =
  "Put a long document or a web page in a file, and do not repeat it in your answer. The user reads and edits files " +
  "in a panel beside the chat, and can undo your changes. Link to a file by its name: [the plan](plan.md).";

/** It speaks of Saywhen's own page, so it is not for a program that brings its own system text. */
export const explainFiles: Extension = {
  beforeStep: (_, offer) =>
    offer.tools.some(({ name }) => name === "write_file")
      ? { ...offer, system: [...offer.system, ABOUT_FILES] }
      : offer,
};
