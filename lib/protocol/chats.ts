// The chat list, search and import, as the page and other clients see them. Times are milliseconds since 1970.

export type ChatSummary = {
  id: string;
  title: string;
  pinned: boolean;
  archived?: true;
  projectId?: string;
  updatedAt: number;
  /** The run that has not ended, if there is one. */
  active?: { runId: string; status: "running" | "blocked" };
};

/** Pinned chats come first, then the most recent. `cursor` asks for the next page, and is absent on the last. */
export type ChatPage = { chats: ChatSummary[]; cursor?: string };

/** Plain text, cut where a match begins or ends. */
export type Snippet = { text: string; match: boolean }[];

export type TitleHit = { chatId: string; title: Snippet; at: number };

export type MessageHit = {
  chatId: string;
  title: string;
  runId: string;
  role: "user" | "assistant";
  snippet: Snippet;
  at: number;
};

export type SearchResults = {
  /** Newest first. */
  titles: TitleHit[];
  /** Newest first. */
  messages: MessageHit[];
  cursor?: string;
  /** Some messages, as after a large import, have not been read yet. */
  catchingUp: boolean;
};

/** `examples` are the titles of the first few chats concerned. */
export type LeftOut = { what: string; count: number; examples: string[] };

export type ImportReport = {
  added: number;
  /** Chats that were here already, and got the turns that they lacked. */
  updated: number;
  unchanged: number;
  leftOut: LeftOut[];
  /** Those of the person's own preferences that the import set. */
  preferences?: ("instructions" | "onDisconnect" | "defaultModel" | "maxCost" | "memory")[];
  /** How many it added. */
  memories?: number;
  /** How many it added, all paused. */
  schedules?: number;
  /** How many projects it added, and how many files to projects. */
  projects?: { projects: number; files: number };
  /** Why the import ended before the file did. What it had added by then stays. */
  problem?: string;
};

/** One line of an import's reply. */
export type ImportUpdate =
  { type: "progress"; fraction: number; chats: number } | { type: "report"; report: ImportReport };

export const LONGEST_TITLE = 200;
export const LONGEST_QUERY = 200;
