import { withDeadline } from "../../util/deadline.ts";
import { Failure } from "../failure.ts";
import { type Endpoint, urlOf } from "./address.ts";
import type { Http } from "./http.ts";

const DEADLINE = { ms: 10_000, message: "it did not answer in 10 s" };
const MAX_LENGTH = 32 * 1024 * 1024;

/** A provider's whole reply to a GET. Rejects with a `Failure`, or the signal's reason. */
export async function getText(http: Http, endpoint: Endpoint, route: string, signal: AbortSignal): Promise<string> {
  const request = { url: urlOf(endpoint, route), headers: { ...endpoint.headers, "user-agent": "saywhen" } };
  let text = "";
  const add = (piece: string): void => {
    text += piece;
    if (text.length > MAX_LENGTH) throw new Failure("unreadable", "its reply is too large");
  };
  try {
    await withDeadline(signal, DEADLINE, (limited) => http.send({ ...request, signal: limited }, add));
    return text;
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof Failure ? error : new Failure("unreachable", (error as Error).message);
  }
}
