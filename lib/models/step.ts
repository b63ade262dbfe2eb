// One step, in as many tries as it takes: a refusal may teach a dialect, and a busy server may recover.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { unlessAborted } from "../util/unless-aborted.ts";
import { hasFiles, type Prompted } from "./dialects/adapt-prompt.ts";
import { DIALECTS, type Dialect, isOverflow, OUT_OF_CREDIT } from "./dialects/dialects.ts";
import { type Culprit, explain, summarize } from "./explain.ts";
import { type Failure, failureOf, type Json } from "./failure.ts";
import { ModelError, type StepListener, type StepRequest, type StepResult } from "./model.ts";
import { Output } from "./output.ts";

const RETRY_WAITS_MS = [500, 2000, 5000];
/** A person would rather be told than wait longer than this. */
const LONGEST_WAIT_MS = 60_000;

export type Try = {
  request: StepRequest;
  output: Output;
  /** Takes the JSON that the provider made, and gives what is to be sent. */
  adaptBody(body: string): string;
};

export type Caller = Culprit & {
  send(attempt: Try): Promise<StepResult>;
  /** The names of the dialects that this model is known to speak. */
  learned(): readonly string[];
  learn(names: string[]): void;
};

function mayPassLater({ kind, status = 0, network, body }: Failure): boolean {
  if (kind === "unreachable") return !/CERT|SELF_SIGNED|VERIFY|SSL|INVALID_ARG/.test(network ?? "");
  if (kind === "broke-off") return network !== undefined;
  if (OUT_OF_CREDIT.test(body)) return false;
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);
}

function waitBefore(retry: number, failure: Failure): number | undefined {
  const usual = RETRY_WAITS_MS[retry];
  if (usual === undefined || !mayPassLater(failure)) return undefined;
  // The spread keeps runs that failed together from returning together.
  const wait = Math.ceil(failure.retryAfterMs ?? usual * (1 + Math.random() / 4));
  return wait <= LONGEST_WAIT_MS ? wait : undefined;
}

/** Whether the fault can lie in what was sent. Local servers say so with a 500. */
function blamesRequest({ kind, status = 400 }: Failure): boolean {
  return kind === "refused" && [400, 404, 413, 415, 422, 500, 501].includes(status);
}

function changes(dialect: Dialect, sent: Prompted, body: string | undefined): boolean {
  if (dialect.prompt) return !isDeepStrictEqual(dialect.prompt(sent), sent);
  if (!dialect.body || body === undefined) return false;
  const json: Json = JSON.parse(body);
  return !isDeepStrictEqual(dialect.body(json), json);
}

function notingWithheld(result: StepResult, dialects: Dialect[], { prompt, tools }: StepRequest): StepResult {
  const withheld = [...new Set(dialects.flatMap(({ withholds }) => withholds ?? []))].filter((what) =>
    what === "tools" ? tools.length > 0 : prompt.some(hasFiles),
  );
  return withheld.length > 0 ? { ...result, withheld } : result;
}

export async function runStep(caller: Caller, request: StepRequest, listener: StepListener): Promise<StepResult> {
  const { signal } = request;
  const known = caller.learned();
  const dialects = known.flatMap((name) => DIALECTS.filter((dialect) => dialect.name === name));
  // Only what led to an answer is remembered, so a refusal that was misread teaches nothing.
  const remember = () => {
    const names = dialects.filter((dialect) => !dialect.forget).map((dialect) => dialect.name);
    if (names.some((name) => !known.includes(name))) caller.learn(names);
  };

  for (let retries = 0; ; ) {
    signal.throwIfAborted();
    const output = new Output(listener, signal);
    const { prompt, tools } = request;
    const sent = dialects.reduce<Prompted>((last, dialect) => dialect.prompt?.(last) ?? last, { prompt, tools });
    let sentBody: string | undefined;
    const adaptBody = (body: string) => {
      const adapted = () => dialects.reduce<Json>((last, dialect) => dialect.body?.(last) ?? last, JSON.parse(body));
      sentBody = dialects.some((dialect) => dialect.body) ? JSON.stringify(adapted()) : body;
      return sentBody;
    };

    let failure: Failure;
    try {
      const sending = caller.send({ request: { ...request, ...sent }, output, adaptBody });
      return notingWithheld(await unlessAborted(sending, signal), dialects, request);
    } catch (error) {
      signal.throwIfAborted();
      failure = failureOf(error);
    } finally {
      output.flush();
      if (output.begun) remember();
    }
    if (output.begun) throw new ModelError("provider", explain(failure, caller));

    // A request of too many bytes is more often one with pictures than one with too many words.
    const overflow = isOverflow(failure);
    const untried = blamesRequest(failure) && (!overflow || failure.status === 413) ? DIALECTS : [];
    const fitting = (fits: (dialect: Dialect) => boolean | undefined) =>
      untried.find((dialect) => !dialects.includes(dialect) && fits(dialect) && changes(dialect, sent, sentBody));
    const wait = overflow ? undefined : waitBefore(retries, failure);
    const lesson =
      fitting((dialect) => dialect.refusal.test(failure.body)) ??
      fitting((dialect) => wait === undefined && dialect.lastResort);

    if (lesson) dialects.push(lesson);
    else if (wait === undefined) throw new ModelError(overflow ? "overflow" : "provider", explain(failure, caller));
    else {
      retries += 1;
      listener.retry(wait, summarize(failure, caller));
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
}
