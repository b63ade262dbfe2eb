import type { chats } from "../../db/schema/chats.ts";
import type { NewFile } from "../../files/new-file.ts";
import type { RunEvent } from "../../log/events.ts";

/** `id` is the export's own, by which the events name it. It is read only if the chat turns out to be new. */
export type ImportedFile = { id: string; load(): Promise<NewFile | undefined> };

/** It has ended, and its parent comes before it in the chat's list. */
export type ImportedRun = { id: string; parent?: string; at: number; leftAt?: number; events: RunEvent[] };

type ChatInsert = typeof chats.$inferInsert;

/** One chat of any export, in our terms. */
export type ImportedChat = {
  origin: string;
  /** Its id here, if that is free. */
  id?: string;
  row: Omit<ChatInsert, "id" | "userId" | "headKey"> & { createdAt: Date; updatedAt: Date };
  /** A run of the selected branch. */
  head?: string;
  runs: ImportedRun[];
  files: ImportedFile[];
};

/** Counts one more thing of this kind for the report. */
export type LeaveOut = (what: string) => void;

/** A file that lies beside the chats in a zip, by the id that its name starts with. */
export type FindAsset = (id: string) => Promise<{ name: string; bytes: Uint8Array } | undefined>;

export const LEFT_OUT = {
  unreadable: "Chats that could not be read",
  empty: "Chats without messages",
  busy: "New turns of chats that are running here now",
  tools: "Tool calls and their results, such as web searches",
  missingFile: "Attachments and pictures that the export does not hold",
  unusableFile: "Attachments that are not text, PDF or an image",
  madeFiles: "Files that ChatGPT's code made, which the export does not hold",
  sources: "Citations whose source the export does not name",
  passages: "Passages of files that answers cited",
  labels: "Folders, tags and ratings",
  edits: "Edits that could not be applied to their canvas or artifact",
  context: "Custom instructions and memories",
  projects: "Files of projects and memories",
  otherContent: "Audio, maps and other content that is not text",
  allowedTools: "Permissions to run a tool without asking; it will ask again",
  provider: "Providers that are not connected here; those chats will ask you to choose a model",
  defaultModel: "Your default model, whose provider is not connected here",
  preferences: "Instructions or preferences that you have already set otherwise here",
  unreadablePreferences: "Instructions and preferences that could not be read",
  memories: "Memories that could not be read, or for which there is no room",
  detached: "Messages that belong to no thread",
} as const;
