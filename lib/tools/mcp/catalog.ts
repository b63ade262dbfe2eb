// Which servers there are: those of the configuration file, and those added in the settings.
import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { messageOf, Refusal } from "../../protocol/errors.ts";
import type { McpDraft } from "../../protocol/mcp.ts";
import type { Documents } from "../../protocol/providers.ts";
import type { Settings } from "../../settings/settings.ts";
import { readTextFile } from "../../util/text-encoding.ts";
import { serversOfTool } from "../names.ts";
import type { ServerConfig } from "./config-entry.ts";
import type { RawEntry } from "./config-text.ts";
import { hideValues, restoreValues } from "./hidden-values.ts";
import { type Holder, trackRevisions, vacated } from "./revisions.ts";

export type CatalogOptions = {
  settings: Pick<Settings, "mcpConfigFile" | "env">;
  documents: Documents;
  seal(text: string): string | Promise<string>;
  unseal(sealed: string): string | undefined | Promise<string | undefined>;
  /** Takes back "always allow", in every chat, for the tools whose names match. */
  revokeGrants(matches: (tool: string) => boolean): Promise<void>;
  /** The server of this name was removed, or another has taken its name. */
  onReplaced(server: string): Promise<void>;
};

export type Listing = { name: string; source: "file" | "settings"; enabled: boolean } & (
  | { config: ServerConfig; revision: number; toolsOff: string[] }
  /** It stays listed so that it can be removed. */
  | { config?: undefined; fault: string }
);

export type Contents = { listings: Listing[]; problems: string[] };

export type Catalog = {
  read(): Promise<Contents>;
  add(json: string): Promise<string[]>;
  draft(name: string): Promise<McpDraft>;
  edit(name: string, draft: McpDraft): Promise<void>;
  remove(name: string): Promise<void>;
  setToolsEnabled(name: string, tools: Record<string, boolean>): Promise<void>;
  setEnabled(name: string, enabled: boolean): Promise<void>;
};

type Stored = {
  /** Entries hold keys, so each is sealed whole. */
  added: { name: string; sealed: string }[];
  switches: { name: string; enabled: boolean }[];
  toolSwitches: { name: string; tools: Record<string, boolean> }[];
  holders: Holder[];
};

const KEY = "mcp";
/** The first release stored only `added` and `switches`. */
const NOTHING_STORED: Stored = { added: [], switches: [], toolSwitches: [], holders: [] };

const named = <T extends { name: string }>(items: T[], name: string): T | undefined =>
  items.find((item) => item.name === name);

const without = <T extends { name: string }>(items: T[], names: string[]): T[] =>
  items.filter(({ name }) => !names.includes(name));

/** Nothing that was set for these names passes to the next server that has one. */
const forgetting = (stored: Stored, names: string[]): Stored => ({
  added: without(stored.added, names),
  switches: without(stored.switches, names),
  toolSwitches: without(stored.toolSwitches, names),
  holders: vacated(stored.holders, names),
});

const versionOf = (sealed: string): string => createHash("sha256").update(sealed).digest("hex").slice(0, 16);

/** A switch in the settings overrides the entry's `disabledTools`. */
function toolsOff({ disabledTools }: ServerConfig, switches: Record<string, boolean> = {}): string[] {
  const states = { ...Object.fromEntries(disabledTools.map((tool) => [tool, false])), ...switches };
  return Object.keys(states).filter((tool) => !states[tool]);
}

const loadReaders = async () => ({ ...(await import("./config-text.ts")), ...(await import("./config-entry.ts")) });

export function unknownServer(name: string): Refusal {
  return new Refusal("not-found", `There is no MCP server named "${name}".`);
}

export function openCatalog(options: CatalogOptions): Catalog {
  const { settings, documents, seal, unseal } = options;
  const file = settings.mcpConfigFile;
  const surroundings = { env: settings.env, folder: dirname(file).replace(/[\\/]\.(vscode|cursor)$/, "") };
  const readStored = async (): Promise<Stored> => ({ ...NOTHING_STORED, ...(await documents.get<Stored>(KEY)) });
  const store = (change: (stored: Stored) => Partial<Stored>): Promise<void> =>
    documents.update(KEY, NOTHING_STORED, (stored) => ({ ...stored, ...change({ ...NOTHING_STORED, ...stored }) }));
  const revokeGrants = async (server: string): Promise<void> => {
    const servers = (await readStored()).holders.map(({ name }) => name);
    await options.revokeGrants((tool) => serversOfTool(tool, servers).includes(server));
    await options.onReplaced(server);
  };
  const revisions = trackRevisions({
    change: (change) => store(({ holders }) => ({ holders: change(holders) })),
    revokeGrants,
  });
  let lastGoodFile: RawEntry[] = [];

  async function readFileEntries(problems: string[]): Promise<RawEntry[]> {
    try {
      const text = readTextFile(file);
      lastGoodFile = (await loadReaders()).entriesIn(text);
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

  async function unsealEntry(sealed: string): Promise<Record<string, unknown>> {
    try {
      return JSON.parse((await unseal(sealed)) ?? "");
    } catch {
      throw new Refusal("conflict", "It was stored under another AUTH_SECRET. Remove it and add it again.");
    }
  }

  async function read(): Promise<Contents> {
    const problems: string[] = [];
    const [stored, fileEntries] = await Promise.all([readStored(), readFileEntries(problems)]);
    if (stored.added.length + fileEntries.length === 0) return { listings: [], problems };
    const { readEntry } = await loadReaders();
    const listings: Listing[] = [];

    async function list(source: Listing["source"], config: ServerConfig): Promise<void> {
      const { name, disabled } = config;
      listings.push({
        name,
        source,
        config,
        enabled: named(stored.switches, name)?.enabled ?? !disabled,
        toolsOff: toolsOff(config, named(stored.toolSwitches, name)?.tools),
        revision: await revisions.revisionOf(config, stored.holders),
      });
    }

    for (const { name, sealed } of stored.added) {
      await unsealEntry(sealed)
        .then((entry) => readEntry({ name, entry }, surroundings))
        .then(
          (config) => list("settings", config),
          (error) => listings.push({ name, source: "settings", enabled: true, fault: messageOf(error) }),
        );
    }
    for (const raw of fileEntries) {
      let config: ServerConfig;
      try {
        if (named(listings, raw.name)) throw new Error(`Server "${raw.name}": its name is taken.`);
        config = readEntry(raw, surroundings);
      } catch (error) {
        problems.push(`${file}: ${messageOf(error)}`);
        continue;
      }
      await list("file", config);
    }
    return { listings, problems };
  }

  /** `hidden` are the values that the marks in an edited entry stand for. */
  async function checkedEntries(json: string, hidden?: string[]): Promise<RawEntry[]> {
    const { entriesIn, readEntry } = await loadReaders();
    try {
      const entries = hidden ? (restoreValues(entriesIn(json), hidden) as RawEntry[]) : entriesIn(json);
      if (entries.length === 0) throw new Error("Paste the JSON of at least one server.");
      for (const entry of entries) readEntry(entry, surroundings);
      return entries;
    } catch (error) {
      throw new Refusal("malformed", messageOf(error));
    }
  }

  async function listed(name: string): Promise<Listing> {
    const listing = named((await read()).listings, name);
    if (!listing) throw unknownServer(name);
    return listing;
  }

  /** The sealed entry of a server that was added in the settings. Any other is refused. */
  async function sealedEntry(name: string, verb: "Edit" | "Remove"): Promise<string> {
    const added = named((await readStored()).added, name);
    if (added) return added.sealed;
    await listed(name);
    throw new Refusal("conflict", `"${name}" comes from ${file}. ${verb} it there, or switch it off.`);
  }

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
      await store((stored) => ({ ...forgetting(stored, names), added: [...without(stored.added, names), ...fresh] }));
      return names;
    },
    async draft(name) {
      const sealed = await sealedEntry(name, "Edit");
      const { shown } = hideValues(await unsealEntry(sealed));
      return { json: JSON.stringify({ mcpServers: { [name]: shown } }, null, 2), version: versionOf(sealed) };
    },
    async edit(name, { json, version }) {
      const before = await sealedEntry(name, "Edit");
      // The marks of an older draft may stand for other values by now.
      const outdated = new Refusal(
        "conflict",
        `"${name}" was changed meanwhile. Copy your changes, and open it again.`,
      );
      if (versionOf(before) !== version) throw outdated;
      const [edited, ...others] = await checkedEntries(json, hideValues(await unsealEntry(before)).hidden);
      if (edited?.name !== name || others.length > 0) {
        throw new Refusal("malformed", `Keep one server here, named "${name}". For another name, add a server.`);
      }
      const sealed = await seal(JSON.stringify(edited.entry));
      await store(({ added }) => {
        if (named(added, name)?.sealed !== before) throw outdated;
        return { added: added.map((other) => (other.name === name ? { name, sealed } : other)) };
      });
    },
    async remove(name) {
      await sealedEntry(name, "Remove");
      await store((stored) => forgetting(stored, [name]));
      await revokeGrants(name);
    },
    async setEnabled(name, enabled) {
      await listed(name);
      await store(({ switches }) => ({ switches: [...without(switches, [name]), { name, enabled }] }));
    },
    async setToolsEnabled(name, changes) {
      await listed(name);
      await store(({ toolSwitches }) => {
        const tools = { ...named(toolSwitches, name)?.tools, ...changes };
        return { toolSwitches: [...without(toolSwitches, [name]), { name, tools }] };
      });
    },
  };
}
