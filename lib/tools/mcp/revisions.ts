// Notices when a name comes to stand for another server, so that what people allowed the old one does not pass to it.
import type { ServerConfig } from "./config-entry.ts";

/** What a name last stood for. `revision` counts its replacements. A server that was removed leaves no `fingerprint`. */
export type Holder = { name: string; fingerprint?: string; revision: number };

export type HolderStore = {
  change(change: (holders: Holder[]) => Holder[]): Promise<void>;
  /** Takes back every chat's "always allow" for this server's tools, and everyone's tokens for it. */
  revokeGrants(server: string): Promise<void>;
};

export type Revisions = {
  /** `holders` are those that were stored when `config` was read. */
  revisionOf(config: ServerConfig, holders: Holder[]): Promise<number>;
};

/** Whatever takes one of these names next is a replacement, even if it is configured as the last one was. */
export function vacated(holders: Holder[], names: string[]): Holder[] {
  const revisionOf = (name: string): number => holders.find((holder) => holder.name === name)?.revision ?? 0;
  return [
    ...holders.filter(({ name }) => !names.includes(name)),
    ...names.map((name) => ({ name, revision: revisionOf(name) })),
  ];
}

export function trackRevisions(store: HolderStore): Revisions {
  const seenHere = new Map<string, Holder>();

  async function takeName({ name, fingerprint }: ServerConfig, isReplacement: boolean): Promise<Holder> {
    // Grants go first: after a crash in between, the replacement is noticed again.
    if (isReplacement) await store.revokeGrants(name);
    let taken: Holder = { name, fingerprint, revision: 0 };
    await store.change((holders) => {
      const last = holders.find((holder) => holder.name === name);
      if (last) taken = last.fingerprint === fingerprint ? last : { ...taken, revision: last.revision + 1 };
      return [...holders.filter((holder) => holder !== last), taken];
    });
    return taken;
  }

  return {
    async revisionOf(config, holders) {
      const { name, fingerprint } = config;
      const stored = holders.find((holder) => holder.name === name);
      const seen = seenHere.get(name);
      // Replicas whose files differ, as during a deployment, must not take the name from each other for ever.
      if (stored?.fingerprint && stored.fingerprint !== fingerprint && seen?.fingerprint === fingerprint) {
        return seen.revision;
      }
      const holder = stored?.fingerprint === fingerprint ? stored : await takeName(config, stored !== undefined);
      seenHere.set(name, holder);
      return holder.revision;
    },
  };
}
