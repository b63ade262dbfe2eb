import type { Extension } from "../../agent/extension.ts";
import type { Database } from "../../db/database.ts";
import { tellTheDay } from "./day.ts";
import { honourGrants } from "./grants.ts";
import { addInstructions } from "./instructions.ts";

/** The day is part of Saywhen's own system text, so a program that brings its own text gets none. */
export const chatExtensions = (
  database: Database,
  { hasOwnSystemText = false, hasOwnInstructions = false } = {},
): Extension[] => [
  ...(hasOwnSystemText ? [] : [tellTheDay]),
  addInstructions(hasOwnInstructions),
  honourGrants(database),
];
