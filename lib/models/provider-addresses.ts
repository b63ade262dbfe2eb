import { randomUUID } from "node:crypto";
import type { Provider, ProviderAddress } from "../protocol/providers.ts";
import { endpointOf } from "./transport/address.ts";

/** One whose address cannot be read keeps its place in the list, and is at no address. */
export function addressesOf(providers: Provider[]): ProviderAddress[] {
  return providers.map((provider) => {
    try {
      const { base, fingerprint } = endpointOf({ ...provider, apiKey: undefined });
      return { id: provider.id, base, fingerprint };
    } catch {
      return { id: provider.id, base: randomUUID(), fingerprint: randomUUID() };
    }
  });
}
