// Which servers there are: those of the configuration file, and those added in the settings.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, Refusal } from "../../protocol/errors.ts";
import type { Documents } from "../../protocol/providers.ts";
import type { Settings } from "../../settings/settings.ts";
import type { ServerConfig } from "./config-entry.ts";
import type { RawEntry } from "./config-text.ts";

export type CatalogOptions = {
  settings: Pick<Settings, "mcpConfigFile" | "env">;
  documents: Documents;
  seal(text: string): string | Promise<string>;
  unseal(sealed: string): string | undefined | Promise<string | undefined>;
};

export type Listing = { name: string; source: "file" | "settings"; enabled: boolean } & (
  | { config: ServerConfig }
  /** It stays listed so that it can be removed. */
  | { config?: undefined; fault: string }
);

export type Contents = { listings: Listing[]; problems: string[] };

export type Catalog = {
  read(): Promise<Contents>;
  add(json: string): Promise<string[]>;
  remove(name: string): Promise<void>;
  setEnabled(name: string, enabled: boolean): Promise<void>;
};

/** Entries hold keys, so each is sealed whole. */
type Stored = { added: { name: string; sealed: string }[]; switches: { name: string; enabled: boolean }[] };

const KEY = "mcp";
const NOTHING_STORED: Stored = { added: [], switches: [] };

const loadReaders = async () => ({ ...(await import("./config-text.ts")), ...(await import("./config-entry.ts")) });

export function unknownServer(name: string): Refusal {
  return new Refusal("not-found", `There is no MCP server named "${name}".`);
}

export function openCatalog({ settings, documents, seal, unseal }: CatalogOptions): Catalog {
  const file = settings.mcpConfigFile;
  const surroundings = { env: settings.env, folder: dirname(file).replace(/[\\/]\.(vscode|cursor)$/, "") };
  const readStored = async (): Promise<Stored> => (await documents.get<Stored>(KEY)) ?? NOTHING_STORED;
  const store = (change: (stored: Stored) => Stored): Promise<void> => documents.update(KEY, NOTHING_STORED, change);
  let lastGoodFile: RawEntry[] = [];

  async function readFileEntries(problems: string[]): Promise<RawEntry[]> {
    try {
      const bytes = await readFile(file);
      const { decodeText, entriesIn } = await loadReaders();
      lastGoodFile = entriesIn(await decodeText(bytes));
    } catch (error) {
      // A slip while editing the file must not end the servers that are running.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") problems.push(`${file}: ${messageOf(error)}`);
      else {
        lastGoodFile = [];
        if (settings.env.SAYWHEN_MCP_CONFIG) problems.push(`SAYWHEN_MCP_CONFIG names ${file}, which does not exist.`);
      }
    }
    return lastGoodFile;
  }

  async function unsealEntry(sealed: string): Promise<unknown> {
    try {
      return JSON.parse((await unseal(sealed)) ?? "");
    } catch {
      throw new Error("It was stored under another AUTH_SECRET. Remove it and add it again.");
    }
  }

  async function read(): Promise<Contents> {
    const problems: string[] = [];
    const listings: Listing[] = [];
    const [{ added, switches }, fileEntries] = await Promise.all([readStored(), readFileEntries(problems)]);
    if (added.length + fileEntries.length === 0) return { listings, problems };
    const { readEntry } = await loadReaders();
    const list = (source: Listing["source"], config: ServerConfig): void => {
      const { name, disabled } = config;
      const enabled = switches.find((other) => other.name === name)?.enabled ?? !disabled;
      listings.push({ name, source, enabled, config });
    };
    for (const { name, sealed } of added) {
      try {
        list("settings", readEntry({ name, entry: await unsealEntry(sealed) }, surroundings));
      } catch (error) {
        listings.push({ name, source: "settings", enabled: true, fault: messageOf(error) });
      }
    }
    for (const raw of fileEntries) {
      try {
        if (listings.some(({ name }) => name === raw.name)) throw new Error(`Server "${raw.name}": its name is taken.`);
        list("file", readEntry(raw, surroundings));
      } catch (error) {
        problems.push(`${file}: ${messageOf(error)}`);
      }
    }
    return { listings, problems };
  }

  async function checkedEntries(json: string): Promise<RawEntry[]> {
    const { entriesIn, readEntry } = await loadReaders();
    try {
      const entries = entriesIn(json);
      if (entries.length === 0) throw new Error("Paste the JSON of at least one server.");
      for (const entry of entries) readEntry(entry, surroundings);
      return entries;
    } catch (error) {
      throw new Refusal("malformed", messageOf(error));
    }
  }

  async function listed(name: string): Promise<Listing> {
    const listing = (await read()).listings.find((other) => other.name === name);
    if (!listing) throw unknownServer(name);
    return listing;
  }

  const without = <T extends { name: string }>(items: T[], names: string[]): T[] =>
    items.filter(({ name }) => !names.includes(name));

  return {
    read,
    async add(json) {
      const entries = await checkedEntries(json);
      const names = entries.map(({ name }) => name);
      const all = [...(await read()).listings.map(({ name }) => name), ...names];
      const taken = names.find((name) => all.indexOf(name) !== all.lastIndexOf(name));
      if (taken)
        throw new Refusal("conflict", `There is already a server named "${taken}". Give this one another name.`);
      const fresh = await Promise.all(
        entries.map(async ({ name, entry }) => ({ name, sealed: await seal(JSON.stringify(entry)) })),
      );
      await store(({ added, switches }) => ({
        added: [...without(added, names), ...fresh],
        switches: without(switches, names),
      }));
      return names;
    },
    async remove(name) {
      if ((await listed(name)).source === "file") {
        throw new Refusal("conflict", `"${name}" comes from ${file}. Remove it there, or switch it off.`);
      }
      await store(({ added, switches }) => ({ added: without(added, [name]), switches: without(switches, [name]) }));
    },
    async setEnabled(name, enabled) {
      await listed(name);
      await store(({ added, switches }) => ({ added, switches: [...without(switches, [name]), { name, enabled }] }));
    },
  };
}
