// Putting text into Markdown so that it stays text.

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${/^[\w+#-]+$/.test(language) ? language : ""}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** For the middle of a line, where it is neither Markdown nor HTML. */
export const escaped = (text: string): string => text.replace(/[\\`*_[\]<>#&|~$]/g, "\\$&");

/** The same on one line, without the marks that would turn the rest of that line round. */
export const literal = (text: string): string => escaped(text.replace(/\p{Bidi_Control}/gu, "").replace(/\s+/g, " "));
