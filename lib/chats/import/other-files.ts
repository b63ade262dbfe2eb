// Files that people choose in good faith, and that hold nothing which Saywhen can read.

export const WHAT_TO_CHOOSE =
  "Choose the zip or conversations.json from ChatGPT or Claude, or JSON from Open WebUI, LibreChat or Saywhen.";
export const NOT_AN_EXPORT = `This is not an export of chats. ${WHAT_TO_CHOOSE}`;
export const A_BACKUP = "A file from `saywhen backup` goes back in with `saywhen restore`.";

export const has = <Key extends string>(item: unknown, key: Key): item is Record<Key, unknown> =>
  typeof item === "object" && item !== null && key in item;

const exportOf = (app: string): string => `This is an export from ${app}, which Saywhen cannot read. ${WHAT_TO_CHOOSE}`;

/** What to tell whoever chose the file that `item` comes from, if it is one that we know. */
export function describeOtherFile(item: unknown): string | undefined {
  if (has(item, "data_files")) {
    return (
      "This is the manifest of a Claude export, which only lists what to download. Open it in a text editor, " +
      "download each conversations-….zip from its export_url, and import those."
    );
  }
  if (has(item, "format") && item.format === "saywhen-backup") return `This is a backup, not an export. ${A_BACKUP}`;
  // It has a `mapping` as ChatGPT's does, with other messages in it.
  if (has(item, "mapping") && has(item, "inserted_at")) return exportOf("DeepSeek");
  if (has(item, "header") && item.header === "Gemini Apps") return exportOf("Gemini");
  return undefined;
}
