// A failure in words for the person who has to fix it: what the provider said, and what to do.
import { ENVIRONMENT_PROVIDER, type Provider } from "../protocol/providers.ts";
import { cleanText } from "../util/text.ts";
import {
  isDayUsedUp,
  isOverflow,
  NO_QUOTA,
  OUT_OF_CREDIT,
  OVER_THE_ALLOWANCE,
  REFUSED_KEY,
} from "./dialects/wordings.ts";
import type { Failure } from "./failure.ts";
import { secretsOf } from "./transport/address.ts";

const MAX_WORDS_LENGTH = 600;

/** `provider` is absent for a model that a program brought. */
export type Culprit = { provider?: Provider; base?: string };

function withoutSecrets(text: string, secrets: string[]): string {
  let safe = text;
  for (const secret of secrets) {
    // A short stand-in for a key, such as "x", also occurs inside ordinary words.
    const asWord = new RegExp(`(?<!\\w)${secret.replace(/[^\w]/g, "\\$&")}(?!\\w)`, "g");
    safe = safe.replaceAll(secret.length < 8 ? asWord : secret, "[key]");
  }
  // Providers also echo a key in part.
  return safe.replace(/\b(sk-|gsk_|AIza)[\w*.-]{7,}[\w*]/g, "[key]");
}

/** The provider's own words, fit to store and show. */
export function wordsOf(failure: Failure, { provider }: Culprit): string {
  const safe = withoutSecrets(failure.message, provider ? secretsOf(provider) : []);
  const words = safe.replace(/\s+/g, " ").trim();
  return cleanText(words.length > MAX_WORDS_LENGTH ? `${words.slice(0, MAX_WORDS_LENGTH)}…` : words);
}

function duration(milliseconds: number): string {
  const minutes = Math.ceil(milliseconds / 60_000);
  return minutes > 120 ? `${Math.round(minutes / 60)} hours` : minutes > 1 ? `${minutes} minutes` : "a minute";
}

/** What happened, and what to do about it. */
function diagnose(failure: Failure, { provider, base }: Culprit): [string, string] {
  const { kind, status = 0, body, network = "", retryAfterMs } = failure;
  const fromEnvironment = provider?.id === ENVIRONMENT_PROVIDER;
  const address = fromEnvironment ? "OPENAI_BASE_URL" : "the provider's address";
  const key = fromEnvironment ? "OPENAI_API_KEY" : "the provider's API key";
  const server = base ? `The server at ${base}` : "The model's server";
  const later = retryAfterMs ? `Try again in ${duration(retryAfterMs)}` : "Try again in a moment";

  if (kind === "empty") return ["The model's reply was empty", "Try again, or choose another model."];
  if (kind === "filtered") return ["The provider withheld the answer", "Reword the message, or choose another model."];
  if (kind === "broke-off") return ["The answer broke off before its end", "Try again."];
  if (kind === "stalled") return ["The model stalled", "Try again. If it needs longer, raise SAYWHEN_STALL_SECONDS."];
  if (kind === "unreadable") return [`${server} did not answer as a model's API does`, `Check ${address}.`];
  if (kind === "unreachable") {
    const what = `${server} could not be reached`;
    if (/proxy/i.test(body)) return [what, "Check HTTPS_PROXY and HTTP_PROXY, or name the host in NO_PROXY."];
    if (/CERT|SELF_SIGNED|VERIFY/.test(network)) return [what, "To trust its certificate, set NODE_EXTRA_CA_CERTS."];
    if (/SSL|EPROTO/.test(network)) return [what, "If it does not use TLS, begin its address with http://."];
    if (/ENOTFOUND|EAI_AGAIN/.test(network)) return [what, `Check the host name in ${address}, and the network.`];
    return [what, `Check that it is running, and that ${address} is right.`];
  }
  if (status === 401 || REFUSED_KEY.test(body)) {
    return provider && !provider.apiKey
      ? ["The provider wants an API key", `Set ${key}.`]
      : ["The provider refused the API key", `Check ${key}.`];
  }
  if (OVER_THE_ALLOWANCE.test(body)) {
    return [
      "The request is more than the account may send in a minute",
      "Shorten the message, switch off some tools, or choose another model.",
    ];
  }
  if (isOverflow(failure)) {
    return ["The chat is too long for this model", "Shorten the message, start a new chat, or choose a larger model."];
  }
  if (status === 402 || OUT_OF_CREDIT.test(body)) {
    return ["The account has no credit left", "Check its billing with the provider, or choose another model."];
  }
  if (status === 403) return ["The provider denied access", `Check that ${key} may use this model.`];
  if (status === 429 && NO_QUOTA.test(body)) {
    return ["The account's plan does not include this model", "Choose another model, or change the plan."];
  }
  if (isDayUsedUp(failure)) {
    return ["The account's daily quota for this model is used up", "Choose another model, or try again tomorrow."];
  }
  if (status === 429) return ["The provider is limiting requests", `${later}, or choose another model.`];
  if (status >= 500) return [`The provider failed with status ${status}`, `${later}, or choose another model.`];
  if (
    /model.*(not found|not exist|not_found)|(unknown|invalid|no such) model|not a valid model|DeploymentNotFound/i.test(
      body,
    )
  ) {
    return ["The provider does not have this model", "Choose another, or load it on the server."];
  }
  if (status === 404 || status === 405 || (status >= 300 && status < 400)) {
    return [`${server} answered with status ${status}`, `Check ${address} and the model's name.`];
  }
  return ["The provider reported an error", "Try again, or choose another model."];
}

export function explain(failure: Failure, culprit: Culprit): string {
  const words = wordsOf(failure, culprit);
  if (failure.kind === "misconfigured") return failure.message;
  const [what, advice] = diagnose(failure, culprit);
  return `${what}${words ? `: ${words.replace(/[.\s]+$/, "")}` : ""}. ${advice}`;
}

/** For the notice of a wait, which needs no advice. */
export function summarize(failure: Failure, culprit: Culprit): string {
  return wordsOf(failure, culprit) || diagnose(failure, culprit)[0];
}
