import { draftText, type Run } from "../../log/run.ts";
import { cleanText } from "../../util/text.ts";

export type Passage = { role: "user" | "assistant"; text: string };

/** A `tsvector` holds 1 MB, and making a snippet takes time in step with the passage. */
const LONGEST_PASSAGE = 16_000;
const OVERLAP = 200;

/** Only the marks that would litter a snippet. */
const withoutMarkdown = (text: string): string =>
  text.replace(/^#{1,6} |^```\w*$|`/gm, "").replace(/\*\*([^*\n]{1,200})\*\*/g, "$1");

function split(role: Passage["role"], texts: string[]): Passage[] {
  const whole = texts
    .join(" ")
    .replace(/[\s\0]+/g, " ")
    .trim();
  const passages: Passage[] = [];
  for (let at = 0; at < whole.length; at += LONGEST_PASSAGE) {
    passages.push({ role, text: cleanText(whole.slice(at, at + LONGEST_PASSAGE + OVERLAP)) });
  }
  return passages;
}

/** What was said in a run, and the names of its attachments. Reasoning, calls and summaries are not searched. */
export function passagesOf(run: Run): Passage[] {
  const asked = run.message.parts.map((part) => (part.type === "text" ? part.text : part.file.name));
  const written = run.steps.flatMap((step) => step.parts).filter((part) => part.kind === "text");
  const growing = [...run.drafts.values()].filter((draft) => draft.kind === "text");
  const answered = [...written.map((part) => part.text), ...growing.map((draft) => draftText(draft))];
  return [
    ...split("user", [...asked, ...run.steers.map((steer) => steer.text)]),
    ...split("assistant", answered.map(withoutMarkdown)),
  ];
}
