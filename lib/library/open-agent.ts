import type { ChatCommands } from "../agent/agent.ts";
import { type OpenParts, type OwnParts, openParts } from "../compose.ts";
import { check } from "../http/check.ts";
import { ListQuery } from "../protocol/chat-requests.ts";
import { Id } from "../protocol/ids.ts";
import { readEnvironment } from "../settings/read-environment.ts";
import { readSettings } from "../settings/read-settings.ts";
import type { Settings } from "../settings/settings.ts";
import type { Environment } from "../settings/variables.ts";
import { onFirstUse } from "../util/on-first-use.ts";
import { openChat } from "./chat.ts";
import { isInsideNext, openOnce } from "./inside-next.ts";
import { openLanes } from "./lanes.ts";
import type { Agent, AgentOptions } from "./types.ts";
import { hostUserId, storedUserId } from "./users.ts";

type Options = Omit<AgentOptions, "tools"> & { tools?: object };

/** A program that names no built-in tools gets these. An upgrade must give its model no new powers, so never add one. */
const USUAL_BUILT_INS = [
  "ask_user",
  "run_javascript",
  "fetch_url",
  "list_files",
  "read_file",
  "write_file",
  "edit_file",
  "shell",
  "demo_wait",
  "demo_send",
];

/** @internal What `createHandler` needs of an agent. Its types name packages that a program does not have. */
export type Inside = {
  settings: Settings;
  own: OwnParts;
  parts(): Promise<OpenParts>;
  onTrouble: Options["onTrouble"];
};

const insides = new WeakMap<Agent, Inside>();

/** @internal */
export function insideOf(agent: Agent): Inside {
  const inside = insides.get(agent);
  if (!inside) throw new TypeError("createHandler needs an agent. Did you await openAgent?");
  return inside;
}

function overridesOf({ env, dataDir, databaseUrl, databaseSchema }: Options): Environment {
  return {
    // A program that names a folder means that folder, whatever database its environment has.
    ...(dataDir && { SAYWHEN_DATA_DIR: dataDir, DATABASE_URL: undefined, POSTGRES_URL: undefined }),
    ...(databaseUrl && { DATABASE_URL: databaseUrl }),
    ...(databaseSchema && { SAYWHEN_DATABASE_SCHEMA: databaseSchema }),
    ...env,
  };
}

async function ownPartsOf({
  model,
  tools,
  builtIns = USUAL_BUILT_INS,
  system,
  instructions,
}: Options): Promise<OwnParts> {
  return {
    model: typeof model === "string" ? undefined : model,
    tools: tools && (await (await import("./own-tools.ts")).runnableTools(tools)),
    builtIns,
    system:
      typeof system === "function" ? ({ userId, chatId }) => system({ userId: hostUserId(userId), chatId }) : system,
    profile: { ...(typeof model === "string" && { defaultModel: { model } }), ...(instructions && { instructions }) },
  };
}

/** Every command is asynchronous, so each can wait for the database to open. */
function onceOpen(commands: () => Promise<ChatCommands>): ChatCommands {
  const command =
    (name: keyof ChatCommands) =>
    async (...given: unknown[]): Promise<unknown> =>
      Reflect.apply((await commands())[name], undefined, given);
  return new Proxy({} as ChatCommands, { get: (_, name: keyof ChatCommands) => command(name) });
}

/** Settings come from the environment, and `options` override them. */
export async function openAgent<Inputs>(options: AgentOptions<Inputs> = {}): Promise<Agent> {
  const { onBlocked, onTrouble } = options;
  const overrides = overridesOf(options);
  const settings = readSettings({ ...readEnvironment(), ...overrides });
  const own = await ownPartsOf(options);
  const open = (): Promise<OpenParts> =>
    openParts({ settings, observer: { onSettled() {}, onError: (doing, error) => onTrouble?.(doing, error) } });
  let opening: Promise<OpenParts> | undefined;
  const parts = onFirstUse(() => {
    opening = isInsideNext() ? openOnce(JSON.stringify(overrides), open) : open();
    return opening;
  });
  const core = onFirstUse(async () => (await parts()).agentWith(own));
  const closeParts = onFirstUse(async () => (await opening?.catch(() => undefined))?.close());
  // Next.js also evaluates a route only to look at it: in the build, and in development in a process beside the server.
  if (!isInsideNext()) await core().catch((error: unknown) => closeParts().then(() => Promise.reject(error)));
  const lanes = openLanes();

  const agent: Agent = {
    chat(id = crypto.randomUUID(), { userId } = {}) {
      const owner = storedUserId(userId);
      check(Id, id, "The chat's id");
      const commands = onceOpen(async () => (await core()).chat(id, owner));
      const remove = async (): Promise<void> => (await parts()).chats.delete(owner, id, () => commands.stop());
      return openChat({ id, commands, remove, enterLane: () => lanes.enter(`${id} ${owner}`), onBlocked, userId });
    },
    list: async ({ userId, cursor } = {}) =>
      (await parts()).chats.list(storedUserId(userId), check(ListQuery, { cursor }, "The options")),
    close() {
      lanes.close();
      return closeParts();
    },
  };
  insides.set(agent, { settings, own, parts, onTrouble });
  return agent;
}
