// One live session with an MCP server: a process, or an HTTP session.
import type { JSONObject, JSONSchema7 } from "@ai-sdk/provider";
import type { CallToolResult, Client, Tool as McpTool } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { ToolContext } from "../tool.ts";
import { type Access, AccessError, withAccess } from "./access.ts";
import type { ServerConfig } from "./config-entry.ts";
import { explainFailure, isSessionGone, SessionGone } from "./failures.ts";
import { UNLIMITED } from "./link.ts";
import type { QuestionDesk } from "./questions.ts";
import { mendToolList } from "./tool-list.ts";

/** What a server has for the model. `leftOut` says, for people, why some of its tools cannot be used. */
export type Offer = { tools: McpTool[]; instructions?: string; leftOut: string[] };

export type McpConnection = {
  offer: Offer;
  desk: QuestionDesk;
  isOpen(): boolean;
  call(tool: McpTool, input: JSONObject, context: ToolContext): Promise<CallToolResult>;
  close(): Promise<void>;
};

export type ConnectOptions = {
  signal: AbortSignal;
  desk: QuestionDesk;
  access?: Access;
  /** The libraries are loaded, and from here on any delay is the server's. */
  onLaunch?(): void;
  onOffer?(offer: Offer): void;
  /** It has begun to close. `fault` says why, if nobody asked it to. */
  onClose(gone: Promise<void>, fault?: string): void;
};

const MISSED_QUESTION =
  "[The server asked a question while it worked for several chats, so nobody was shown it. Only if the result " +
  "above says that a question was cancelled, make the call again.]";

function passQuestions(client: Client, desk: QuestionDesk): void {
  client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
    params.mode === "url"
      ? { action: "decline" }
      : desk.answer({ message: params.message, schema: params.requestedSchema as JSONSchema7 }, mcpReq.signal),
  );
}

/** Each wait is guarded: after an abort nothing is spawned, nothing is discovered, and the client is closed. */
async function open(config: ServerConfig, options: ConnectOptions): Promise<McpConnection> {
  const { signal, desk, access } = options;
  const lifetime = new AbortController();
  let gone: Promise<void> | undefined;
  let leftOut: string[] = [];

  const { shakeHands } = await unlessAborted(import("./handshake.ts"), signal);
  const { client, link } = await shakeHands(config.target, {
    signal,
    access,
    filter: (message) => mendToolList(message, (why) => leftOut.push(why)),
    prepare: (candidate) => passQuestions(candidate, desk),
    onLaunch: options.onLaunch,
    onDiscard: options.onClose,
  });

  async function discover(): Promise<Offer> {
    leftOut = [];
    const hasTools = client.getServerCapabilities()?.tools;
    const { tools = [] } = hasTools ? await client.listTools(undefined, { ...UNLIMITED, cacheMode: "bypass" }) : {};
    const distinct = [...new Map(tools.map((tool) => [tool.name, tool])).values()];
    return { tools: distinct, instructions: client.getInstructions(), leftOut: [...new Set(leftOut)] };
  }

  function close(): Promise<void> {
    if (!gone) {
      lifetime.abort();
      // Closing the link comes back here, through `onclose`.
      gone = Promise.resolve().then(() => link.close().catch(() => {}));
      options.onClose(gone, link.fault);
    }
    return gone;
  }

  async function call(tool: McpTool, input: JSONObject, context: ToolContext): Promise<CallToolResult> {
    context.signal.throwIfAborted();
    const ticket = desk.enter({ tool: tool.name, chatId: context.chatId, ask: (question) => context.ask(question) });
    try {
      const result = await withAccess(access, context.signal, () =>
        client.callTool(
          { name: tool.name, arguments: input },
          {
            ...UNLIMITED,
            // It has no output schema, over which the client would turn a call that worked into an error.
            toolDefinition: tool,
            signal: context.signal,
            onprogress: ({ progress, total, message }) => context.progress({ done: progress, total, message }),
          },
        ),
      );
      if (!ticket.finish().missedQuestion) return result;
      return { ...result, content: [...result.content, { type: "text", text: MISSED_QUESTION }] };
    } catch (error) {
      ticket.abandon();
      // The client reports an abort as a time-out.
      context.signal.throwIfAborted();
      if (error instanceof AccessError) throw error;
      if (link.sessionId && isSessionGone(error)) {
        void close();
        throw new SessionGone(explainFailure(error));
      }
      if (!gone) throw new Error(explainFailure(error));
      throw new Error(`The MCP server ended during the call, which may have had effects. ${link.fault ?? ""}`.trim());
    }
  }

  const rediscover = (): Promise<Offer> => withAccess(access, lifetime.signal, discover);

  client.onclose = close;
  let listing = discover();
  client.setNotificationHandler("notifications/tools/list_changed", async () => {
    if (gone) return;
    listing = listing.then(rediscover, rediscover);
    const offer = await listing;
    if (!gone) options.onOffer?.(offer);
  });
  if (client.getProtocolEra() === "modern" && client.getServerCapabilities()?.tools?.listChanged) {
    // Such a server tells of changes only when asked to. If it will not, its tools stay as they were first listed.
    client.listen({ toolsListChanged: true }).catch(() => {});
  }

  try {
    return { offer: await unlessAborted(listing, signal), desk, isOpen: () => !gone, call, close };
  } catch (error) {
    void close();
    signal.throwIfAborted();
    throw error instanceof AccessError ? error : new Error(link.fault ?? explainFailure(error));
  }
}

export const connect = (config: ServerConfig, options: ConnectOptions): Promise<McpConnection> =>
  withAccess(options.access, options.signal, () => open(config, options));
