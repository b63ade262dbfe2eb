import type { LRUCache } from "lru-cache";
import type { Database } from "../db/database.ts";
import type { Meter } from "../models/meter.ts";
import type { Models } from "../models/model.ts";
import type { FileStore } from "../protocol/files.ts";
import type { OnDisconnect } from "../protocol/messages.ts";
import type { Profile } from "../protocol/providers.ts";
import type { Settings } from "../settings/settings.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { AgentObserver, Appended } from "./agent.ts";
import type { BranchCache } from "./branch-cache.ts";
import type { Extension } from "./extension.ts";
import type { Attempt } from "./ownership/attempt.ts";
import type { DeltaWriter } from "./ownership/delta-writer.ts";
import type { Feed } from "./streams/feed.ts";

export type SystemText = string | ((chat: { userId: string; chatId: string }) => string | PromiseLike<string>);

/** What the agent is given. */
export type AgentParts = {
  settings: Pick<Settings, "leaseSeconds" | "maxSteps" | "taskModel" | "limits">;
  database: Database;
  models: Models;
  /** Those that answer chats, if a program brought its own. `models` then serves only the task model. */
  chatModels?: Models;
  meter: Meter;
  tools: ToolSource;
  files: FileStore;
  profile(userId: string): Promise<Profile>;
  extensions: Extension[];
  /** In place of Saywhen's own system text. */
  system?: SystemText;
  observer?: AgentObserver;
};

/** That, and what this process is doing. Nothing here is a truth of its own: the log is. */
export type Runtime = AgentParts &
  Required<Pick<AgentParts, "chatModels" | "observer">> & {
    /** By chat id. */
    attempts: Map<string, Attempt>;
    /** The ids of the leases that this process holds, from just before the database learns of them. */
    leaseIds: Set<string>;
    /** Requests for titles, by chat id. */
    titles: Map<string, AbortController>;
    clients: Set<BoundClient>;
    accepting: Set<Acceptance>;
    /** When a message last came, for any chat, on the clock of `performance.now()`. */
    lastMessage: { at: number };
    followed: Set<FollowedRun>;
    appendListeners: Set<(appended: Appended) => void>;
    deltas: DeltaWriter;
    branches: BranchCache;
    /** The ids of chats that have had a message here lately, and so are not worth taking for new. */
    recentChats: LRUCache<string, true>;
    /** By run key: how many hooks it had when its log had this length. */
    waitingCounts: LRUCache<string, { length: number; count: number }>;
    closing: boolean;
  };

/** One user's hold on one chat. */
export type Scope = { runtime: Runtime; chatId: string; userId: string };

/** A client whose leaving may cancel a run, with what its user has chosen for that chat. */
export type BoundClient = {
  scope: Scope;
  onDisconnect: OnDisconnect;
  runId: string;
  credential?: string;
  stop(): void;
};

/** A message that is being accepted, which takes long if it has files to read. `over` resolves however that ends. */
export type Acceptance = { scope: Scope; runId: string; isStopped: boolean; over: Promise<unknown> };

/** A run of another replica that somebody here reads. `progress` and `readAt` are those of the last look. */
export type FollowedRun = { chatId: string; feed: Feed; progress?: string; readAt: number };
