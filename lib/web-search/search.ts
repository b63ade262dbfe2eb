import { Failure } from "../models/failure.ts";
import { openHttp } from "../models/transport/http.ts";
import { ENGINE_NAMES } from "../protocol/engine-names.ts";
import type { Finding } from "../protocol/sources.ts";
import type { SearchChoice } from "../protocol/web-search.ts";
import type { Environment } from "../settings/variables.ts";
import { withDeadline } from "../util/deadline.ts";
import { cleanText } from "../util/text.ts";
import { ADVICE, MOST_RESULTS, REPLIES, requestFor } from "./engines.ts";

const LONGEST_REPLY = 4_000_000;
const LONGEST_ADDRESS = 2000;

type Options = { env: Environment; signal: AbortSignal; seconds?: number };

function explain({ status, message }: Failure, choice: SearchChoice): string {
  const name = ENGINE_NAMES[choice.engine];
  const said = ("apiKey" in choice ? message.replaceAll(choice.apiKey, "[key]") : message).slice(0, 300);
  if (!status) return `The search at ${name} failed: ${said}.`;
  return `${name} answered with HTTP ${status}${said && ` (${said})`}. ${ADVICE[choice.engine][status] ?? ""}`.trim();
}

/** It goes the way that requests to models go, through the same proxy. */
async function ask(choice: SearchChoice, query: string, { env, signal, seconds = 20 }: Options): Promise<string> {
  const http = openHttp(env);
  const deadline = {
    ms: seconds * 1000,
    message: `${ENGINE_NAMES[choice.engine]} did not answer within ${seconds} s.`,
  };
  let reply = "";
  function collect(text: string): void {
    reply += text;
    if (reply.length > LONGEST_REPLY) throw new Failure("unreadable", "its answer is too long");
  }
  try {
    await withDeadline(signal, deadline, (limited) =>
      http.send({ ...requestFor(choice, query), signal: limited }, collect),
    );
    return reply;
  } catch (error) {
    throw error instanceof Failure ? new Error(explain(error, choice)) : error;
  } finally {
    await http.close();
  }
}

const isWebAddress = (url: string): boolean =>
  /^https?:\/\/\S+$/i.test(url) && url.length <= LONGEST_ADDRESS && URL.canParse(url);

export function findingsFrom(engine: SearchChoice["engine"], text: string): Finding[] {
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
    .map(({ url, title, content, description }) => ({
      url: new URL(url).href,
      title: cleanText(title.slice(0, 200)).trim() || new URL(url).host,
      passage: cleanText((content || description).slice(0, 1500)),
      isSearchResult: true,
    }));
}

export const search = async (choice: SearchChoice, query: string, options: Options): Promise<Finding[]> =>
  findingsFrom(choice.engine, await ask(choice, query, options));
