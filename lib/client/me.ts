import { mutate, type SWRConfiguration } from "swr";
import type { Me, ModelCatalog, PreferencesBody } from "../protocol/accounts.ts";
import { api } from "./api.ts";
import { type Remote, useRemote } from "./use-remote.ts";

export const useMe = (): Remote<Me> => useRemote("/api/me");

export const useModelCatalog = (options?: SWRConfiguration<ModelCatalog>): Remote<ModelCatalog> =>
  useRemote("/api/models", options);

export async function savePreferences(body: PreferencesBody): Promise<void> {
  await mutate("/api/me", await api<Me>("/api/me", { method: "PATCH", body }), { revalidate: false });
}
