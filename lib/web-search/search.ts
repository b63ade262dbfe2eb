import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../models/failure.ts";
import type { Http, HttpRequest } from "../models/transport/http.ts";
import { ENGINE_NAMES } from "../protocol/engine-names.ts";
import type { Finding } from "../protocol/sources.ts";
import type { SearchChoice } from "../protocol/web-search.ts";
import { withDeadline } from "../util/deadline.ts";
import { cleanText } from "../util/text.ts";
import { ADVICE, MOST_RESULTS, REPLIES, requestFor } from "./engines.ts";

const LONGEST_REPLY = 4_000_000;
const LONGEST_ADDRESS = 2000;

type Options = { connect(): Http; signal: AbortSignal; seconds?: number };

function explain({ status, message }: Failure, choice: SearchChoice): string {
  const name = ENGINE_NAMES[choice.engine];
  const said = ("apiKey" in choice ? message.replaceAll(choice.apiKey, "[key]") : message).slice(0, 300);
  if (!status) return `The search at ${name} failed (${said}). Check that this server can reach it.`;
  return `${name} answered with HTTP ${status}${said && ` (${said})`}. ${ADVICE[choice.engine][status] ?? ""}`.trim();
}

async function replyTo(http: Http, request: HttpRequest): Promise<string> {
  let reply = "";
  await http.send(request, (text) => {
    reply += text;
    if (reply.length > LONGEST_REPLY) throw new Failure("unreadable", "its answer is too long");
  });
  return reply;
}

/** A model often makes several searches at once, and Brave's smallest plan takes one a second. */
async function patientReplyTo(http: Http, request: HttpRequest, retries = 4): Promise<string> {
  try {
    return await replyTo(http, request);
  } catch (error) {
    const isTooFast = error instanceof Failure && error.status === 429 && error.body.includes('"RATE_LIMITED"');
    if (!isTooFast || retries === 0) throw error;
    await sleep(1100, undefined, { signal: request.signal });
    return patientReplyTo(http, request, retries - 1);
  }
}

async function ask(choice: SearchChoice, query: string, { connect, signal, seconds = 20 }: Options): Promise<string> {
  const http = connect();
  const deadline = {
    ms: seconds * 1000,
    message: `${ENGINE_NAMES[choice.engine]} did not answer within ${seconds} s.`,
  };
  try {
    return await withDeadline(signal, deadline, (limited) =>
      patientReplyTo(http, { ...requestFor(choice, query), signal: limited }),
    );
  } catch (error) {
    throw error instanceof Failure ? new Error(explain(error, choice)) : error;
  } finally {
    await http.close();
  }
}

const isWebAddress = (url: string): boolean =>
  /^https?:\/\/\S+$/i.test(url) && url.length <= LONGEST_ADDRESS && URL.canParse(url);

function findingsFrom(engine: SearchChoice["engine"], text: string): Finding[] {
  let reply: ReturnType<(typeof REPLIES)[typeof engine]["parse"]>;
  try {
    reply = REPLIES[engine].parse(JSON.parse(text));
  } catch {
    throw new Error(`The answer is not ${ENGINE_NAMES[engine]}'s list of results. Check the engine in Settings.`);
  }
  const { results, unresponsive_engines: silent = [] } = reply;
  if (results.length === 0 && silent.length > 0) {
    const which = silent.map((entry) => entry.join(": ")).join(", ");
    throw new Error(`SearXNG found nothing, and some of its engines failed (${which.slice(0, 300)}).`);
  }
  return results
    .filter(({ url }) => isWebAddress(url))
    .slice(0, MOST_RESULTS)
    .map(({ url, title, content }) => ({
      url,
      title: cleanText(title.slice(0, 200)).trim() || new URL(url).host,
      passage: cleanText(content.slice(0, 1500)),
      isSearchResult: true,
    }));
}

export const search = async (choice: SearchChoice, query: string, options: Options): Promise<Finding[]> =>
  findingsFrom(choice.engine, await ask(choice, query, options));
