/** A Markdown code block that nothing in `text` can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${/^[\w+#-]+$/.test(language) ? language : ""}\n${text.replace(/\n$/, "")}\n${fence}`;
}
