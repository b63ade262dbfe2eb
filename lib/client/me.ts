import type { ModelChoice, OnDisconnect } from "../protocol/messages.ts";
import type { ListedModel, User } from "../protocol/providers.ts";
import { api } from "./api.ts";
import { createStore } from "./store.ts";

export type Me = {
  user: User;
  accounts: boolean;
  demo: boolean;
  preferences: { instructions?: string; onDisconnect: OnDisconnect; defaultModel?: ModelChoice };
};

export type ModelList = {
  default?: ModelChoice;
  providers: { id: string; name: string; models: ListedModel[]; problem?: string }[];
};

/** Undefined until it has loaded. */
export const me = createStore<Me | undefined>(undefined);
export const modelList = createStore<ModelList | undefined>(undefined);

export const loadMe = async (): Promise<void> => me.set(await api<Me>("/api/me"));
export const loadModelList = async (): Promise<void> => modelList.set(await api<ModelList>("/api/models"));
