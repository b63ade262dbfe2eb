import type { Me, ModelCatalog } from "../protocol/accounts.ts";
import { api } from "./api.ts";
import { createStore } from "./store.ts";

/** Undefined until it has loaded. */
export const me = createStore<Me | undefined>(undefined);
export const modelCatalog = createStore<ModelCatalog | undefined>(undefined);

export const loadMe = async (): Promise<void> => me.set(await api<Me>("/api/me"));
export const loadModelCatalog = async (): Promise<void> => modelCatalog.set(await api<ModelCatalog>("/api/models"));
