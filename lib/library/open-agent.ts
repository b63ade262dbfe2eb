import { type OpenParts, type OwnParts, openParts } from "../compose.ts";
import { check } from "../http/check.ts";
import { ListQuery } from "../protocol/chat-requests.ts";
import { Refusal } from "../protocol/errors.ts";
import { Id } from "../protocol/ids.ts";
import { readEnvironment } from "../settings/read-environment.ts";
import { readSettings } from "../settings/read-settings.ts";
import type { Settings } from "../settings/settings.ts";
import type { Environment } from "../settings/variables.ts";
import { openChat } from "./chat.ts";
import { isNextBuild, isNextServer, openOnce } from "./inside-next.ts";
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

/** What `createHandler` needs of an agent, and a program does not see. */
export type Inside = { settings: Settings; own: OwnParts; parts(): OpenParts; onTrouble: Options["onTrouble"] };

const insides = new WeakMap<Agent, Inside>();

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

/** Settings come from the environment, and `options` override them. */
export async function openAgent<Inputs>(options: AgentOptions<Inputs> = {}): Promise<Agent> {
  const { onBlocked, onTrouble } = options;
  const overrides = overridesOf(options);
  const settings = readSettings({ ...readEnvironment(), ...overrides });
  const own = await ownPartsOf(options);
  const open = (): Promise<OpenParts> =>
    openParts({ settings, observer: { onSettled() {}, onError: (doing, error) => onTrouble?.(doing, error) } });
  const opened = isNextBuild()
    ? undefined
    : await (isNextServer() ? openOnce(JSON.stringify(overrides), open) : open());
  let core: ReturnType<OpenParts["agentWith"]> | undefined;
  try {
    core = opened?.agentWith(own);
  } catch (error) {
    // Under Next.js other agents share what is open.
    if (!isNextServer()) await opened?.close();
    throw error;
  }
  const lanes = openLanes();
  let closed: Promise<void> | undefined;

  function running<Part>(part: Part | undefined): Part {
    if (part) return part;
    throw new Refusal("unavailable", "There are no chats during `next build`. Render this page on request.");
  }

  const agent: Agent = {
    chat(id = crypto.randomUUID(), { userId } = {}) {
      const owner = storedUserId(userId);
      const commands = running(core).chat(check(Id, id, "The chat's id"), owner);
      const remove = (): Promise<void> => running(opened).chats.delete(owner, id, () => commands.stop());
      return openChat({ id, commands, remove, enterLane: () => lanes.enter(`${id} ${owner}`), onBlocked, userId });
    },
    list: async ({ userId, cursor } = {}) =>
      running(opened).chats.list(storedUserId(userId), check(ListQuery, { cursor }, "The options").cursor),
    async close() {
      lanes.close();
      closed ??= opened?.close();
      await closed;
    },
  };
  insides.set(agent, { settings, own, parts: () => running(opened), onTrouble });
  return agent;
}
