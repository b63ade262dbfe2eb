// The cost of a token through the Responses, Anthropic and Google APIs.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "../tests/models/stand-ins/anthropic.ts";
import { google } from "../tests/models/stand-ins/google.ts";
import { responses } from "../tests/models/stand-ins/responses.ts";
import { listenAs, type StandIn } from "../tests/models/stand-ins/stand-in.ts";
import { TASK_MODEL } from "../tests/support/model-server.ts";
import { clockToken, type Load, loadWith, TOKEN_GAP_MS, TOKENS } from "./streams.ts";
import type { Subject } from "./subjects.ts";

export const STAND_INS = { responses, anthropic, google } as Record<string, StandIn>;
const MARK = "token goes here";

export type StreamingProvider = { env: Record<string, string>; close(): Promise<void> };

/** It answers every request with clock tokens. */
export async function startProvider(api: string, standIn: StandIn): Promise<StreamingProvider> {
  const { provider, queue, eventsOf, send, close } = await listenAs(api, standIn);
  queue.otherwise = async (request) => {
    queue.requests.length = 0;
    const events = eventsOf({ text: [MARK] }, request);
    const place = events.findIndex((event) => JSON.stringify(event).includes(MARK));
    const delta = JSON.stringify(events[place]);
    send(request, events.slice(0, place));
    for (let sent = 0; sent < TOKENS; sent++) {
      send(request, [JSON.parse(delta.replace(MARK, clockToken()))]);
      await sleep(TOKEN_GAP_MS);
    }
    send(request, events.slice(place + 1));
    request.response.end();
  };
  const env = {
    OPENAI_BASE_URL: provider.baseUrl,
    OPENAI_API_KEY: provider.apiKey,
    OPENAI_MODEL: standIn.model,
    SAYWHEN_OPENAI_API: api,
    SAYWHEN_TASK_MODEL: TASK_MODEL,
  };
  return { env, close };
}

export async function measureProvider(subject: Subject, streams: number): Promise<Load> {
  const open = (): { chatId: string } => ({ chatId: randomUUID() });
  await loadWith(subject, 10, open);
  return loadWith(subject, streams, open);
}
