// One live session with an MCP server: a process, or an HTTP session.
import type { JSONObject, JSONSchema7 } from "@ai-sdk/provider";
import type { CallToolResult, Client, Tool as McpTool } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { schemaValidator } from "../json-schema.ts";
import type { ToolContext } from "../tool.ts";
import type { ServerConfig } from "./config-entry.ts";
import { explainFailure, isSessionGone, SessionGone } from "./failures.ts";
import type { QuestionDesk } from "./questions.ts";
import type { Link } from "./stdio-transport.ts";

export type Connection = {
  tools: McpTool[];
  desk: QuestionDesk;
  isOpen(): boolean;
  call(tool: string, input: JSONObject, context: ToolContext): Promise<CallToolResult>;
  close(): Promise<void>;
};

export type ConnectOptions = {
  signal: AbortSignal;
  desk: QuestionDesk;
  /** The libraries are loaded, and from here on any delay is the server's. */
  onLaunch?(): void;
  onTools?(tools: McpTool[]): void;
  /** It has begun to close. `fault` says why, if nobody asked it to. */
  onClose(gone: Promise<void>, fault?: string): void;
};

/** The client's default is 60 s. Stop and deadlines are the limits here, so this is the longest that a timer takes. */
const UNLIMITED = { timeout: 2 ** 31 - 1 };

const MISSED_QUESTION =
  "[The server asked a question while it worked for several chats, so nobody was shown it. Only if the result " +
  "above says that a question was cancelled, make the call again.]";

async function load({ target }: ServerConfig): Promise<{ client: Client; link: Link }> {
  const { Client } = await import("@modelcontextprotocol/client");
  const client = new Client(
    { name: "saywhen", version: "1" },
    { capabilities: { elicitation: { form: { applyDefaults: true } } }, jsonSchemaValidator: schemaValidator },
  );
  if (target.kind === "stdio") return { client, link: (await import("./stdio-transport.ts")).stdioTransport(target) };
  return { client, link: (await import("./http-transport.ts")).httpTransport(target) };
}

async function discover(client: Client): Promise<McpTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const { tools } = await client.listTools(undefined, { ...UNLIMITED, cacheMode: "bypass" });
  return tools.filter((tool) => tool.execution?.taskSupport !== "required");
}

/** Each wait is guarded: after an abort nothing is spawned, nothing is discovered, and the client is closed. */
export async function connect(config: ServerConfig, options: ConnectOptions): Promise<Connection> {
  const { signal, desk } = options;
  const { client, link } = await unlessAborted(load(config), signal);
  let gone: Promise<void> | undefined;

  function close(): Promise<void> {
    if (!gone) {
      // Closing the link comes back here, through `onclose`.
      gone = Promise.resolve().then(() => link.close().catch(() => {}));
      options.onClose(gone, link.fault);
    }
    return gone;
  }

  async function call(tool: string, input: JSONObject, context: ToolContext): Promise<CallToolResult> {
    context.signal.throwIfAborted();
    const ticket = desk.enter({ tool, chatId: context.chatId, ask: (question) => context.ask(question) });
    try {
      // Unlike `callTool`, this does not turn a call that worked into an error over its output schema.
      const result = await client.request(
        { method: "tools/call", params: { name: tool, arguments: input } },
        {
          ...UNLIMITED,
          signal: context.signal,
          onprogress: ({ progress, total, message }) => context.progress({ done: progress, total, message }),
        },
      );
      if (!ticket.finish().missedQuestion) return result;
      return { ...result, content: [...result.content, { type: "text", text: MISSED_QUESTION }] };
    } catch (error) {
      ticket.abandon();
      // The client reports an abort as a time-out.
      context.signal.throwIfAborted();
      if (link.sessionId && isSessionGone(error)) {
        void close();
        throw new SessionGone(explainFailure(error));
      }
      if (!gone) throw new Error(explainFailure(error));
      throw new Error(`The MCP server ended during the call, which may have had effects. ${link.fault ?? ""}`.trim());
    }
  }

  client.onclose = close;
  client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
    params.mode === "url"
      ? { action: "decline" }
      : desk.answer({ message: params.message, schema: params.requestedSchema as JSONSchema7 }, mcpReq.signal),
  );

  let listing: Promise<McpTool[]> | undefined;
  client.setNotificationHandler("notifications/tools/list_changed", async () => {
    if (!listing || gone) return;
    const rediscover = (): Promise<McpTool[]> => discover(client);
    listing = listing.then(rediscover, rediscover);
    const tools = await listing;
    if (!gone) options.onTools?.(tools);
  });

  try {
    options.onLaunch?.();
    await unlessAborted(client.connect(link, UNLIMITED), signal);
    listing = discover(client);
    const tools = await unlessAborted(listing, signal);
    return { tools, desk, isOpen: () => !gone, call, close };
  } catch (error) {
    void close();
    signal.throwIfAborted();
    throw new Error(link.fault ?? explainFailure(error));
  }
}
