import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";

/** A transport to one server. */
export type Link = Transport & {
  /** Why it closed by itself. */
  fault?: string;
};

/** Sees each message of the server before the client does, and gives what the client is to see. */
export type MessageFilter = (message: JSONRPCMessage) => JSONRPCMessage;

/** The client's default is 60 s. Stop and deadlines are the limits here, so this is the longest that a timer takes. */
export const UNLIMITED = { timeout: 2 ** 31 - 1 };
