// One MCP server, for everyone or for one person: when it starts, when it starts again, and which connection a call takes.
import { isDeepStrictEqual } from "node:util";
import type { JSONObject } from "@ai-sdk/provider";
import type { CallToolResult, Tool as McpTool } from "@modelcontextprotocol/client";
import { messageOf } from "../../protocol/errors.ts";
import type { McpServerState } from "../../protocol/mcp.ts";
import { withDeadline } from "../../util/deadline.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { RunnableTool, ToolContext } from "../tool.ts";
import { type Access, AccessError, NeedsConnecting } from "./access.ts";
import type { ServerConfig } from "./config-entry.ts";
import { type ConnectOptions, connect, type McpConnection, type Offer } from "./connection.ts";
import { SessionGone } from "./failures.ts";
import { type CallTool, describeOffer, toTools } from "./mcp-tool.ts";
import { type Habits, openQuestionDesk } from "./questions.ts";
import { withoutSecrets } from "./secrets.ts";
import { beginStartUp, type StartUp, type Timing } from "./start-up.ts";

/** A server as one person's runs and settings see it. */
export type ServerView = {
  /** They stay on offer while the server is dead, because a call starts it again. */
  tools(): RunnableTool[];
  /** Starts it if its tools are unknown, and returns the start-up if runs should wait for it. */
  prepare(): StartUp<unknown> | undefined;
  /** The start-up that is under way, also in the background. */
  starting(): StartUp<unknown> | undefined;
  status(): Pick<McpServerState, "state" | "tools" | "leftOut" | "lastError">;
};

export type McpServer = ServerView & {
  call: CallTool;
  /** These tools are neither offered nor called from now on. The server goes on running. */
  switchOff(tools: string[]): void;
  close(): Promise<void>;
};

export type ServerOptions = {
  revision: number;
  timing: Timing;
  access?: Access;
  onTools(offer: Offer): void;
  onFault(message: string): void;
};

const MOST_RETRY_DOUBLINGS = 5;

export function openServer(config: ServerConfig, { revision, timing, access, ...events }: ServerOptions): McpServer {
  const lifetime = new AbortController();
  const habits: Habits = new Map();
  const connections = new Set<McpConnection>();
  /** Start-ups and closings, which `close` has to see out. */
  const unfinished = new Set<Promise<unknown>>();
  let shared: McpConnection | undefined;
  let startUp: StartUp<McpConnection> | undefined;
  let discovered: Offer | undefined;
  let switchedOff: string[] = [];
  let tools: RunnableTool[] = [];
  let lastError: string | undefined;
  let needsConnecting = false;
  let failures = 0;
  let retryAt = 0;

  function track(work: Promise<unknown>): void {
    const forget = (): boolean => unfinished.delete(work);
    unfinished.add(work);
    work.then(forget, forget);
  }

  const hide = (message: string): string =>
    withoutSecrets(message, { secrets: [...config.secrets, ...(access?.secrets() ?? [])] });

  function noteFault(message: string): void {
    lastError = hide(message);
    events.onFault(lastError);
  }

  function publishTools(): void {
    if (!discovered) return;
    tools = toTools(discovered, { config, revision, switchedOff, call });
    events.onTools(discovered);
  }

  function offer(found: Offer): void {
    if (isDeepStrictEqual(found, discovered)) return;
    discovered = found;
    publishTools();
  }

  async function open(options: Pick<ConnectOptions, "signal" | "onLaunch" | "onOffer">): Promise<McpConnection> {
    let connection: McpConnection | undefined;
    connection = await connect(config, {
      ...options,
      access,
      desk: openQuestionDesk(habits, timing),
      onClose(gone, fault) {
        track(gone);
        if (connection) connections.delete(connection);
        if (fault && connection && connection === shared) noteFault(fault);
      },
    });
    connections.add(connection);
    if (lifetime.signal.aborted) void connection.close();
    return connection;
  }

  function start(): StartUp<McpConnection> {
    if (startUp && !startUp.isAbandoned()) return startUp;
    const attempt = beginStartUp(timing, async (signal, onLaunch) => {
      try {
        shared = await open({ signal, onLaunch, onOffer: offer });
        offer(shared.offer);
        lastError = undefined;
        needsConnecting = false;
        failures = 0;
        return shared;
      } catch (error) {
        if (!attempt.isAbandoned()) {
          needsConnecting = error instanceof NeedsConnecting;
          if (needsConnecting) lastError = undefined;
          else noteFault(messageOf(error));
          retryAt = Date.now() + timing.retryMs * 2 ** Math.min(failures++, MOST_RETRY_DOUBLINGS);
        }
        if (error instanceof AccessError) throw error;
        throw new Error(`The MCP server could not be started, so the call was not made. ${messageOf(error)}`);
      } finally {
        if (startUp === attempt) startUp = undefined;
      }
    });
    track(attempt.result);
    startUp = attempt;
    return attempt;
  }

  /** For a tool that asks questions, while other chats use the shared connection. */
  async function callApart(tool: McpTool, input: JSONObject, context: ToolContext): Promise<CallToolResult> {
    const deadline = { ms: timing.deadlineMs, message: "A second connection to the MCP server did not start in time." };
    const opening = withDeadline(context.signal, deadline, (signal) => open({ signal }));
    track(opening);
    const connection = await opening;
    return connection.call(tool, input, context).finally(() => void connection.close());
  }

  async function callOnce(tool: McpTool, input: JSONObject, context: ToolContext): Promise<CallToolResult> {
    context.signal.throwIfAborted();
    lifetime.signal.throwIfAborted();
    if (switchedOff.includes(tool.name)) throw new Error("The tool was switched off, so the call was not made.");
    const connection = shared?.isOpen() ? shared : await start().join(context.signal);
    const headStart = connection.desk.headStart(tool.name, context.chatId);
    if (headStart) return unlessAborted(headStart, context.signal).then(() => callOnce(tool, input, context));
    if (connection.desk.hasRoomFor(tool.name, context.chatId)) return connection.call(tool, input, context);
    return callApart(tool, input, context);
  }

  async function call(tool: McpTool, input: JSONObject, context: ToolContext): Promise<CallToolResult> {
    try {
      return await callOnce(tool, input, context).catch((error) => {
        if (error instanceof SessionGone) return callOnce(tool, input, context);
        throw error;
      });
    } catch (error) {
      context.signal.throwIfAborted();
      throw new Error(hide(messageOf(error)));
    }
  }

  function state(): McpServerState["state"] {
    if (shared?.isOpen()) return "ready";
    if (needsConnecting) return "sign-in";
    if (startUp && !startUp.isAbandoned()) return "starting";
    return lastError ? "failed" : "idle";
  }

  return {
    call,
    tools: () => tools,
    switchOff(names) {
      if (isDeepStrictEqual(names, switchedOff)) return;
      switchedOff = names;
      publishTools();
    },
    starting: () => (startUp?.isAbandoned() ? undefined : startUp),
    prepare() {
      if (discovered || lifetime.signal.aborted || Date.now() < retryAt) return;
      const attempt = start();
      // It has had its chance to hold up a run.
      if (failures > 0) attempt.moveToBackground();
      return attempt.isInBackground() ? undefined : attempt;
    },
    status: () => ({
      state: state(),
      ...describeOffer(discovered, config, switchedOff),
      lastError:
        lastError ?? (startUp?.isInBackground() ? "It has not answered yet. Chats go on without it." : undefined),
    }),
    async close() {
      lifetime.abort(new Error("The MCP server was switched off or changed, so the call was not made."));
      startUp?.abandon();
      for (const connection of connections) void connection.close();
      while (unfinished.size > 0) await Promise.allSettled(unfinished);
    },
  };
}
