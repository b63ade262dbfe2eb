import type { ModelChoice, OnDisconnect } from "./messages.ts";

export const PROVIDER_APIS = ["chat", "responses", "anthropic", "google"] as const;
export type ProviderApi = (typeof PROVIDER_APIS)[number];

/** The id of the provider that the environment names. */
export const ENVIRONMENT_PROVIDER = "environment";
/** The id of the scripted provider that answers while no other is connected. */
export const DEMO_PROVIDER = "demo";

/** A connected model server. It holds the key, so it never goes to a browser. */
export type Provider = {
  id: string;
  name: string;
  /** As it was typed. */
  baseUrl: string;
  apiKey?: string;
  /** Absent: judged by the address. */
  api?: ProviderApi;
  /** Absent: the first that the server lists. */
  defaultModel?: string;
  /** Context windows that a person has set, by model. */
  contextTokens?: Record<string, number>;
  /** Why it cannot be used as it is stored, such as a key that can no longer be decrypted. */
  problem?: string;
};

/** Where a provider is: `base` has no key or query, and `fingerprint` begins the `origin` of its steps. */
export type ProviderAddress = { id: string; base: string; fingerprint: string };

export type ListedModel = { id: string; contextTokens?: number };
/** `model` is the one that answered. `models` may be there on a failure too: the list can work while the model does not. */
export type ProviderCheck =
  | { ok: true; models: ListedModel[]; model?: string; warnings?: string[] }
  | { ok: false; problem: string; models?: ListedModel[] };

/** Who owns every chat while accounts are off. */
export const LOCAL_USER = "local";

export type User = { id: string; name: string; admin: boolean };

/** What a run needs to know of the person for whom it works. */
export type Profile = {
  /** The environment's comes first. None: the demo model answers. */
  providers: Provider[];
  defaultModel?: ModelChoice;
  instructions?: string;
  /** For a chat that sets none. */
  maxCost?: number;
  onDisconnect: OnDisconnect;
  /** False: memory is off in all of their chats. */
  memory?: boolean;
  hasMemories?: boolean;
  admin: boolean;
};

/** Small JSON documents that outlive the process, and that replicas share. */
export interface Documents {
  get<T extends object>(key: string): Promise<T | undefined>;
  set(key: string, value: object): Promise<void>;
  /** Reads and writes as one, so that no change of another replica is lost. */
  update<T extends object>(key: string, initial: T, change: (value: T) => T): Promise<void>;
  /** Stores `value` unless the key has one, and returns whichever it has then. */
  setIfAbsent<T extends object>(key: string, value: T): Promise<T>;
}
