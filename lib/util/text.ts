/** Fit for a Postgres `text` column, which refuses NUL and mangles half of a surrogate pair. */
export function cleanText(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

/** The start and the end of a long text, with a note of what is missing between them. */
export function excerpt(text: string, limit: number, advice = ""): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit * 0.75);
  const note = `\n\n[${text.length - limit} characters are left out here.${advice && ` ${advice}`}]\n\n`;
  return (text.slice(0, head) + note + text.slice(head - limit)).toWellFormed();
}

export const oneLine = (text = ""): string => text.replace(/\s+/g, " ").trim();
