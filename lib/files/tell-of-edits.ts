import type { Extension } from "../agent/extension.ts";
import type { EventOf, RunEvent } from "../log/events.ts";

const quoted = (name: string): string => JSON.stringify(name);

function filesText({ redo, files }: EventOf<"changes.undone">): string {
  if (redo) return `The user brought back your changes to ${files.map(({ name }) => quoted(name)).join(", ")}.`;
  const outcomes = files.map(
    ({ name, file }) => `${quoted(name)} ${file ? "is as it was before" : "no longer exists"}`,
  );
  return `The user undid the file changes of one of your answers: ${outcomes.join(", ")}. Its other calls were not undone.`;
}

function undoText(event: EventOf<"changes.undone">): string {
  const verb = event.redo ? "brought back" : "undid";
  const others = (event.others ?? []).map((what) => `The user ${verb} what one of your answers changed in ${what}.`);
  return [...(event.files.length > 0 ? [filesText(event)] : []), ...others].join(" ");
}

/** An Undo and its Redo cancel out, and a file that was saved often is named once. */
function sentencesFor(events: RunEvent[]): string[] {
  const bySubject = new Map<string, string>();
  for (const event of events) {
    if (event.type === "file.edited") {
      const subject = `file ${event.file.name}`;
      bySubject.delete(subject);
      bySubject.set(
        subject,
        `The user saved their own version of ${quoted(event.file.name)}. Read it before you change it.`,
      );
    } else if (event.type === "changes.undone") {
      const subject = `run ${event.runId}`;
      if (!bySubject.delete(subject)) bySubject.set(subject, undoText(event));
    }
  }
  return [...bySubject.values()];
}

/** Edits and undos are stored with the run before a message, so only that message tells of them. */
export const tellOfEdits: Extension = {
  prepareContext({ earlier }) {
    const text = sentencesFor(earlier.at(-1)?.events ?? []).join("\n");
    return text ? [{ topic: "files", place: "message", text }] : [];
  },
};
