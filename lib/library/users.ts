// A host's people are stored under ids of their own kind, so that none can be taken for a Saywhen account.
import { Refusal } from "../protocol/errors.ts";
import { LOCAL_USER } from "../protocol/providers.ts";

const PREFIX = "host:";

/** PostgreSQL's indexes hold entries of some 2,700 bytes. */
const LONGEST_BYTES = 2000;

/** Without an id, the one person that a program has. */
export function storedUserId(hostId: string | undefined): string {
  if (hostId === undefined) return LOCAL_USER;
  if (typeof hostId !== "string") throw new TypeError(`A user's id must be a string, and this is ${typeof hostId}.`);
  // As JSON, because a database's text cannot hold every string.
  const stored = PREFIX + JSON.stringify(hostId);
  if (Buffer.byteLength(stored) > LONGEST_BYTES) {
    throw new Refusal("too-large", `A user's id may have about ${LONGEST_BYTES} bytes.`);
  }
  return stored;
}

export const hostUserId = (stored: string): string =>
  stored.startsWith(PREFIX) ? JSON.parse(stored.slice(PREFIX.length)) : stored;
