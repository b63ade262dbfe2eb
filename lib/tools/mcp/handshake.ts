// Finds the transport and the revision of the protocol that a server speaks, by trying them in turn.
import { Client, ProtocolError, SdkError, SdkErrorCode, SseError } from "@modelcontextprotocol/client";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { schemaValidator } from "../json-schema.ts";
import { type Access, AccessError } from "./access.ts";
import type { ServerConfig } from "./config-entry.ts";
import { explainFailure, isAccessRefused, statusOf, WrongTransport } from "./failures.ts";
import { type Link, type MessageFilter, UNLIMITED } from "./link.ts";

/** `modern` is revision 2026-07-28 and later, which have no `initialize`. */
type Way = { openLink(filter: MessageFilter): Link; modern?: true };

export type HandshakeOptions = {
  signal: AbortSignal;
  access?: Access;
  filter: MessageFilter;
  /** Sets the handlers of each client that is tried. */
  prepare(client: Client): void;
  onLaunch?(): void;
  /** A link that was given up is closing. */
  onDiscard(gone: Promise<void>): void;
};

/** Over stdio, a server may never answer a request that it does not know. */
const PROBE_MS = 15_000;

/** `initialize` comes before the modern probe, because some older servers exit or fall silent on any other opening. */
async function waysTo(target: ServerConfig["target"], access?: Access): Promise<Way[]> {
  const inBothEras = (openLink: Way["openLink"]): Way[] => [{ openLink }, { openLink, modern: true }];
  if (target.kind === "stdio") {
    const { stdioTransport } = await import("./stdio-transport.ts");
    return inBothEras((filter) => stdioTransport(target, filter));
  }
  const { sseTransport, streamableTransport } = await import("./http-transport.ts");
  const streamable = inBothEras((filter) => streamableTransport(target, filter, access));
  const sse: Way = { openLink: (filter) => sseTransport(target, filter, access) };
  return target.kind === "sse" ? [sse, ...streamable] : [...streamable, sse];
}

/** The server is there, and turned down the way in which it was addressed. */
function wantsAnotherWay(error: unknown): boolean {
  if (error instanceof ProtocolError || error instanceof WrongTransport) return true;
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent) return true;
  const status = statusOf(error);
  return status !== undefined && (error instanceof SseError || status < 500);
}

function clientFor({ modern }: Way): Client {
  return new Client(
    { name: "saywhen", version: "1" },
    {
      capabilities: { elicitation: { form: {} } },
      jsonSchemaValidator: schemaValidator,
      versionNegotiation: modern && { mode: "auto", probe: { timeoutMs: PROBE_MS } },
    },
  );
}

/** If no way works, the error is that of the first, which is the one that the configuration names. */
export async function shakeHands(
  target: ServerConfig["target"],
  { signal, access, filter, prepare, onLaunch, onDiscard }: HandshakeOptions,
): Promise<{ client: Client; link: Link }> {
  // Guard 3: a run that was aborted while the client loaded starts no server.
  const ways = await unlessAborted(waysTo(target, access), signal);
  onLaunch?.();
  let firstFailure: Error | undefined;
  for (const way of ways) {
    signal.throwIfAborted();
    const [client, link] = [clientFor(way), way.openLink(filter)];
    prepare(client);
    try {
      await unlessAborted(client.connect(link, UNLIMITED), signal);
      return { client, link };
    } catch (error) {
      const failure = new Error(link.fault ?? explainFailure(error));
      const gone = link.close().catch(() => {});
      onDiscard(gone);
      signal.throwIfAborted();
      if (error instanceof AccessError) throw error;
      if (isAccessRefused(error) || (!firstFailure && !wantsAnotherWay(error))) throw failure;
      firstFailure ??= failure;
      // The process may hold a port or a lock that the next one needs.
      await unlessAborted(gone, signal);
    }
  }
  throw firstFailure;
}
