const CONNECTION_CODES =
  /^(E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|NOENT)|CONNECT|QUERY_TIMEOUT|QUEUE_TIMEOUT|08|53|57014|57P|25006|25P03)/;

/** Drizzle wraps the driver's error, and puts the query's parameters, which can be anyone's text, in its message. */
export function driverError(error: unknown): Error & { code?: string } {
  const { cause, query } = (error ?? {}) as { cause?: unknown; query?: unknown };
  const isWrapper = cause && query && (error as Error).message.startsWith("Failed query");
  return (isWrapper ? cause : error) as Error;
}

/** The database is out of reach or cannot write, so the same query may succeed later. It may also have been run. */
export function isOutage(error: unknown): boolean {
  return CONNECTION_CODES.test(String(driverError(error)?.code));
}

export const DISK_FULL = "The server's disk is full, so nothing more can be stored. Try again once it has room.";

/** By PostgreSQL's code, by Node's, or by the words with which the embedded database stopped. */
export function isDiskFull(error: unknown): boolean {
  const { code = "", message = "" } = driverError(error) ?? {};
  return ["53100", "ENOSPC", "EDQUOT"].includes(code) || (isOutage(error) && message.includes("No space left"));
}

export function isUniqueViolation(error: unknown): boolean {
  return driverError(error)?.code === "23505";
}
