// What one request, and many streams at once, cost on a subject.
import { setTimeout as sleep } from "node:timers/promises";
import { count, type Script, type Step, say } from "../tests/support/model-server.ts";
import { chatBody, medianOf, percentile, post } from "./client.ts";
import type { Subject } from "./subjects.ts";
import { cpuMs, residentMb } from "./usage.ts";

export const TOKEN_GAP_MS = 20;
export const TOKENS = 400;
const RAMP_MS = 2000;
const ROUNDS = 40;

export async function firstTokenMs({ url, model }: Subject, script: Script = model.script()): Promise<number> {
  script.add(say("PING"));
  const sent = performance.now();
  let arrived = Number.NaN;
  await post(url, chatBody(script.tag), (line) => {
    if (Number.isNaN(arrived) && line.includes("PING")) arrived = performance.now();
  }).ended;
  script.requests.length = 0;
  if (Number.isNaN(arrived)) throw new Error("The answer did not arrive.");
  return arrived - sent;
}

/** From the client's act until the model's server sees its connection close. */
export async function closingMs({ url, model }: Subject, act: "stop" | "disconnect"): Promise<number> {
  const script = model.script(count(Number.POSITIVE_INFINITY, TOKEN_GAP_MS));
  let onStreaming = (): void => {};
  const streaming = new Promise<void>((resolve) => {
    onStreaming = resolve;
  });
  const exchange = post(url, chatBody(script.tag), (line) => line.includes("3 ") && onStreaming());
  await streaming;
  // Between two tokens, and not in the turn of the event loop that read one.
  await sleep(TOKEN_GAP_MS / 4);
  const request = await script.arrived();
  const acted = performance.now();
  const acting = act === "stop" ? post(`${url}/${script.tag}/stop`, {}).ended : exchange.leave();
  await Promise.all([request.closed, acting, exchange.ended]);
  return (request.closedAt as number) - acted;
}

/** Each token is the time at which it was sent. */
export const clockToken = (): string => `#${performance.now().toFixed(2)};`;

const clockTokens: Step = async (request) => {
  for (let sent = 0; sent < TOKENS; sent++) {
    request.text(clockToken());
    await sleep(TOKEN_GAP_MS);
  }
  request.finish();
};

export type Load = {
  cpuMsPer1000Tokens: number;
  delayP50Ms: number;
  delayP99Ms: number;
  memoryMb: number;
  tokensPerSecond: number;
};

/** Fails if a token is lost or repeated. `meanwhile` runs once all streams are open. */
export function underLoad(subject: Subject, streams: number, meanwhile?: () => Promise<unknown>): Promise<Load> {
  function open(): Stream {
    const script = subject.model.script(clockTokens);
    return { chatId: script.tag, forget: () => subject.model.forget(script) };
  }
  return loadWith(subject, streams, open, meanwhile);
}

/** A chat that the subject's model will answer with clock tokens. */
type Stream = { chatId: string; forget?(): void };

export async function loadWith(
  subject: Subject,
  streams: number,
  open: () => Stream,
  meanwhile?: () => Promise<unknown>,
): Promise<Load> {
  const delays: number[] = [];
  const noteDelays = (line: string): void => {
    for (const [, sent] of line.matchAll(/#([\d.]+);/g)) delays.push(performance.now() - Number(sent));
  };
  const stream = async (index: number): Promise<void> => {
    await sleep((index / streams) * RAMP_MS);
    const { chatId, forget } = open();
    await post(subject.url, chatBody(chatId), noteDelays).ended;
    forget?.();
  };
  const [cpuBefore, began] = [cpuMs(subject.pids), performance.now()];
  await Promise.all([
    ...Array.from({ length: streams }, (_, index) => stream(index)),
    meanwhile && sleep(RAMP_MS).then(meanwhile),
  ]);
  if (delays.length !== streams * TOKENS) throw new Error(`${delays.length} tokens arrived of ${streams * TOKENS}.`);
  return {
    cpuMsPer1000Tokens: ((cpuMs(subject.pids) - cpuBefore) / delays.length) * 1000,
    delayP50Ms: percentile(delays, 0.5),
    delayP99Ms: percentile(delays, 0.99),
    memoryMb: residentMb(subject.pids[0]),
    tokensPerSecond: (delays.length / (performance.now() - began - RAMP_MS)) * 1000,
  };
}

export async function warmUp(subject: Subject): Promise<void> {
  await underLoad(subject, 10);
  await medianOf(ROUNDS, () => firstTokenMs(subject));
}

export async function measureRoute(
  subject: Subject,
  act: "stop" | "disconnect",
  streams: number,
): Promise<Load & { firstTokenMs: number; closingMs: number }> {
  await warmUp(subject);
  return {
    firstTokenMs: await medianOf(ROUNDS, () => firstTokenMs(subject)),
    closingMs: await medianOf(ROUNDS, () => closingMs(subject, act)),
    ...(await underLoad(subject, streams)),
  };
}
