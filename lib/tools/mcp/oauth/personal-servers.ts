// One server, for the people who have connected it. Each has a session of their own, but only while they use it.
import { isDeepStrictEqual } from "node:util";
import type { AuthorizationHead, Standing } from "../../../protocol/mcp-authorizations.ts";
import type { RunnableTool } from "../../tool.ts";
import { NeedsConnecting } from "../access.ts";
import type { ServerConfig } from "../config-entry.ts";
import type { Offer } from "../connection.ts";
import { type CallTool, describeOffer, toTools } from "../mcp-tool.ts";
import { resultWithoutSecrets } from "../secrets.ts";
import { type McpServer, openServer, type ServerView } from "../server.ts";
import type { Timing } from "../start-up.ts";
import { type PersonalAccess, personalAccess } from "./personal-access.ts";
import type { OAuthTarget } from "./target.ts";
import type { Vault } from "./vault.ts";

export type PersonalServers = {
  /** From now on these are all who have connected it. */
  admit(heads: AuthorizationHead[]): void;
  standingOf(userId: string): Standing | undefined;
  /** `undefined` for someone who has no working authorization. */
  viewOf(userId: string): ServerView | undefined;
  switchOff(tools: string[]): void;
  close(): Promise<void>;
};

export type PersonalOptions = { revision: number; timing: Timing; vault: Vault; onFault(message: string): void };

type Session = { server: McpServer; access: PersonalAccess; calls: number; idle: NodeJS.Timeout };

/** `offer` outlasts the session, so that a turn which calls no tool opens none. */
type Person = { head: AuthorizationHead; offer?: Offer; session?: Session };

export function openPersonalServers(
  config: ServerConfig,
  target: OAuthTarget,
  { revision, timing, vault, onFault }: PersonalOptions,
): PersonalServers {
  const people = new Map<string, Person>();
  const closings = new Set<Promise<unknown>>();
  let toolsByOffer = new WeakMap<Offer, RunnableTool[]>();
  let switchedOff: string[] = [];
  let closed = false;

  /** Most people are offered the same tools, and then hold one copy between them. */
  function sharedCopy(offer: Offer): Offer {
    const known = new Set([...people.values()].map((person) => person.offer));
    return [...known].find((other) => isDeepStrictEqual(other, offer)) ?? offer;
  }

  function endSession(person: Person): void {
    if (!person.session) return;
    const { server, access, idle } = person.session;
    person.session = undefined;
    clearTimeout(idle);
    const closing = Promise.all([server.close(), access.close()]).finally(() => closings.delete(closing));
    closings.add(closing);
  }

  function sessionOf(person: Person): Session {
    if (person.session) return person.session;
    const access = personalAccess(person.head, target, vault);
    const onTools = (offer: Offer): void => {
      person.offer = sharedCopy(offer);
      session.idle.refresh();
    };
    const server = openServer(config, { revision, timing, access, onTools, onFault });
    server.switchOff(switchedOff);
    // One that has never started holds no connection, and knows when it may be tried again.
    const endIfIdle = (): unknown => session.calls === 0 && person.offer && endSession(person);
    const session: Session = { server, access, calls: 0, idle: setTimeout(endIfIdle, timing.idleMs).unref() };
    person.session = session;
    return session;
  }

  function connected(userId: string): Person | undefined {
    const person = people.get(userId);
    return person?.head.standing === "lapsed" ? undefined : person;
  }

  /** A tool holds no session. The one that it uses is always that of the person whose run makes the call. */
  const call: CallTool = async (tool, input, context) => {
    if (closed) throw new Error("The MCP server was switched off or changed, so the call was not made.");
    const person = connected(context.userId);
    if (!person) throw new NeedsConnecting(config.name, people.has(context.userId) ? "lapsed" : "not-connected");
    const session = sessionOf(person);
    session.calls++;
    try {
      return resultWithoutSecrets(await session.server.call(tool, input, context), session.access.secrets());
    } finally {
      session.calls--;
      if (person.session === session) session.idle.refresh();
    }
  };

  function toolsOf({ offer }: Person): RunnableTool[] {
    if (!offer) return [];
    const tools = toolsByOffer.get(offer) ?? toTools(offer, { config, revision, switchedOff, call });
    toolsByOffer.set(offer, tools);
    return tools;
  }

  function admit(heads: AuthorizationHead[]): void {
    const current = new Map(heads.map((head) => [head.userId, head]));
    for (const [userId, person] of people) {
      const head = current.get(userId);
      if (head?.id === person.head.id) person.head = head;
      else people.delete(userId);
      if (!connected(userId)) endSession(person);
    }
    for (const head of heads) if (!people.has(head.userId)) people.set(head.userId, { head });
  }

  return {
    admit,
    standingOf: (userId) => people.get(userId)?.head.standing,
    viewOf(userId) {
      const person = connected(userId);
      if (!person) return undefined;
      return {
        tools: () => toolsOf(person),
        prepare: () => (person.offer ? undefined : sessionOf(person).server.prepare()),
        starting: () => person.session?.server.starting(),
        status: () => ({
          state: "idle",
          ...person.session?.server.status(),
          ...describeOffer(person.offer, config, switchedOff),
        }),
      };
    },
    switchOff(tools) {
      if (isDeepStrictEqual(tools, switchedOff)) return;
      switchedOff = tools;
      toolsByOffer = new WeakMap();
      for (const { session } of people.values()) session?.server.switchOff(tools);
    },
    async close() {
      closed = true;
      admit([]);
      await Promise.all(closings);
    },
  };
}
