// A provider's id means something only on the server that gave it, so an export also marks it by its address.
import { createHash } from "node:crypto";
import type { ModelChoice } from "../../protocol/messages.ts";
import { DEMO_PROVIDER, ENVIRONMENT_PROVIDER, type ProviderAddress } from "../../protocol/providers.ts";

/** Begins the id of a provider that an import did not find. No connected one has it, so nothing is sent. */
const ABSENT = "absent-";

/** A digest, because even a path can hold a token, and a member is not shown addresses. */
const markOf = ({ base }: ProviderAddress): string =>
  createHash("sha256")
    .update(base.replace(/\/\/(127\.0\.0\.1|\[::1\])(?=[:/]|$)/, "//localhost"))
    .digest("hex")
    .slice(0, 32);

export function markFor({ provider, model }: ModelChoice, connected: ProviderAddress[]): string | undefined {
  if (provider?.startsWith(ABSENT)) return provider.slice(ABSENT.length);
  if (!provider && !model) return undefined;
  const chosen = connected.find(({ id }) => !provider || id === provider);
  return chosen && markOf(chosen);
}

/** `mark` may also be a fingerprint, which is all that the first release's exports have. */
export function providerHere(
  id: string | undefined,
  mark: string | undefined,
  connected: ProviderAddress[],
): { provider?: string; isAbsent: boolean } {
  if (id === DEMO_PROVIDER || (!id && !mark)) return { provider: id, isAbsent: false };
  const atAddress = connected.filter((known) => [markOf(known), known.fingerprint].includes(mark ?? ""));
  // Every server calls its environment's provider by the same id, wherever that one is.
  const same = (id === ENVIRONMENT_PROVIDER ? atAddress : connected).find((known) => known.id === id);
  const found = same ?? atAddress[0];
  return { provider: found?.id ?? ABSENT + (mark ?? "unknown"), isAbsent: !found };
}
