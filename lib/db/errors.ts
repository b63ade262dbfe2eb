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

export function isUniqueViolation(error: unknown): boolean {
  return driverError(error)?.code === "23505";
}
