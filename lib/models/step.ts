// One step, in as many tries as it takes: a refusal may teach a dialect, and a busy server may recover.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProviderApi } from "../protocol/providers.ts";
import { unlessAborted } from "../util/unless-aborted.ts";
import type { Try } from "./apis/api.ts";
import { Adaptation } from "./dialects/adaptation.ts";
import { isDayUsedUp, isOverflow, OUT_OF_CREDIT } from "./dialects/wordings.ts";
import { type Culprit, explain, summarize } from "./explain.ts";
import { type Failure, failureOf } from "./failure.ts";
import { insistOn, NotTaken } from "./insist.ts";
import { ModelError, type StepListener, type StepRequest, type StepResult } from "./model.ts";
import { Output } from "./output.ts";

const RETRY_WAITS_MS = [500, 2000, 5000];
/** A person would rather be told than wait longer than this. */
const LONGEST_WAIT_MS = 60_000;

/** How to send requests to one model. */
export type Sender = Culprit & {
  api?: ProviderApi;
  send(attempt: Try): Promise<StepResult>;
  /** The names of the dialects that this model is known to speak. */
  learned(): readonly string[];
  learn(names: string[]): void;
};

function mayPassLater(failure: Failure): boolean {
  const { kind, status = 0, network, body } = failure;
  if (kind === "unreachable") return !/CERT|SELF_SIGNED|VERIFY|SSL|INVALID_ARG/.test(network ?? "");
  if (kind === "broke-off") return network !== undefined;
  if (OUT_OF_CREDIT.test(body) || isDayUsedUp(failure) || isOverflow(failure)) return false;
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);
}

function waitBefore(retry: number, failure: Failure): number | undefined {
  const usual = RETRY_WAITS_MS[retry];
  if (usual === undefined || !mayPassLater(failure)) return undefined;
  // The spread keeps runs that failed together from returning together.
  const wait = Math.ceil(failure.retryAfterMs ?? usual * (1 + Math.random() / 4));
  return wait <= LONGEST_WAIT_MS ? wait : undefined;
}

/** Whether another request may fare better. Local servers refuse one with a 500, and OpenRouter with a 402. */
function blamesRequest(failure: Failure): boolean {
  const { kind, status = 400 } = failure;
  // A request of too many bytes is more often one with pictures than one with too many words.
  if (isOverflow(failure)) return status === 413;
  return kind === "refused" && [400, 402, 404, 405, 413, 415, 422, 500, 501].includes(status);
}

/** Whether the request was changed. Guesses wait until no more retries are left. */
function adapt(adaptation: Adaptation, failure: Failure, willRetry: boolean): boolean {
  const isBlamed = blamesRequest(failure);
  if (isBlamed && adaptation.learnFrom(failure)) return true;
  if (isOverflow(failure) && adaptation.makeRoom(failure)) return true;
  if (willRetry || failure.status === 402) return false;
  // A gateway may forbid an API that it does not pass on, or answer for it with its home page.
  if ((isBlamed || failure.status === 403 || failure.kind === "unreadable") && adaptation.fallBack()) return true;
  return isBlamed && adaptation.tryLastResort(failure);
}

export async function runStep(sender: Sender, request: StepRequest, listener: StepListener): Promise<StepResult> {
  const { signal, retries: mayRetry = true, ...content } = request;
  // OpenAI takes 64 characters at most, and a provider need not know a chat's id.
  const cacheKey = content.cacheKey && createHash("sha256").update(content.cacheKey).digest("base64url");
  const adaptation = new Adaptation(
    { ...content, cacheKey, api: sender.api, offered: content.tools },
    sender.learned(),
  );
  let failure: Failure | undefined;

  function adaptBody(body: string): string {
    const json = adaptation.body(body);
    if (request.insists) insistOn(request, adaptation.withheld(), json, failure ? explain(failure, sender) : "");
    return json;
  }

  for (let retries = 0; ; ) {
    signal.throwIfAborted();
    const output = new Output(listener, signal);
    try {
      const sending = sender.send({ request: adaptation.request(), signal, output, adaptBody });
      return adaptation.restore(await unlessAborted(sending, signal));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof NotTaken) throw error;
      failure = failureOf(error);
    } finally {
      output.flush();
      // Only what led to an answer is remembered, so a refusal that was misread teaches nothing.
      const news = output.begun && adaptation.news();
      if (news) sender.learn(news);
    }
    if (output.begun) throw new ModelError("provider", explain(failure, sender));

    const wait = mayRetry ? waitBefore(retries, failure) : undefined;
    if (adapt(adaptation, failure, wait !== undefined)) continue;
    if (wait === undefined) {
      const { status, retryAfterMs } = failure;
      const code = isOverflow(failure) ? "overflow" : "provider";
      throw new ModelError(code, explain(failure, sender), { status, retryAfterMs });
    }
    retries += 1;
    listener.retry(wait, summarize(failure, sender));
    await sleep(wait, undefined, { signal }).catch(() => {});
  }
}
