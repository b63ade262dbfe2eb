import { NOTES } from "../../../protocol/demo-samples.ts";
import type { Scene } from "../scene.ts";

/** What it says of each file, if the search found that file. */
const CLAIMS: Record<string, string> = {
  "lease.md": "The lease allows six tables on the terrace, from April to October",
  "permit.md": "The council's permit closes the terrace at ten in the evening, and forbids amplified music",
  "meeting.md": "At their last meeting the staff agreed to take the last orders outside at half past nine",
};

export const sources: Scene = {
  keyword: /\b(cite|citation|source)/i,
  menu: "**sources**: a search of three files, and an answer that cites them",
  samples: NOTES,
  steps: [{ text: "", calls: [{ tool: "search_files", input: { query: "terrace tables evening" } }] }],
  ending([found = ""]) {
    const claims = [...found.matchAll(/^\[(\d+)\] (\S+)$/gm)].flatMap(([, number, name = ""]) =>
      Object.hasOwn(CLAIMS, name) ? `${CLAIMS[name]} [${number}].` : [],
    );
    if (claims.length === 0)
      return { text: "The search found nothing about the terrace, so there is nothing to cite." };
    return { text: `${claims.join(" ")}\n\nPoint at a number, or tap it, to read the passage and open its file.` };
  },
};
