import type { AuthorizationStore } from "../../../protocol/mcp-authorizations.ts";
import type { CatalogOptions } from "../catalog.ts";

/** Where tokens are kept, and what encrypts them. */
export type Vault = Pick<CatalogOptions, "seal" | "unseal"> & { authorizations: AuthorizationStore };

/** `undefined` if it was sealed under another AUTH_SECRET. */
export async function unsealed<T>({ unseal }: Vault, sealed: string): Promise<T | undefined> {
  try {
    return JSON.parse((await unseal(sealed)) ?? "");
  } catch {
    return undefined;
  }
}
