// How much of a chat's input Anthropic's cache would serve, by the stand-in's count.
import { randomUUID } from "node:crypto";
import type { ChatMessage } from "../lib/protocol/messages.ts";
import { cachingAnthropic } from "../tests/models/stand-ins/anthropic-cache.ts";
import { listenAs, type Reply } from "../tests/models/stand-ins/stand-in.ts";
import { startApp } from "../tests/support/app.ts";

const TURNS = 30;
const STOPPED_TURN = 11;
/** These zones are 26 hours apart, so going from one to the other always changes the day. */
const zoneOf = (turn: number): string => (turn <= 20 ? "Etc/GMT+12" : "Pacific/Kiritimati");
const words = (count: number, turn: number): string =>
  Array.from({ length: count }, (_, n) => `w${turn}-${n}`).join(" ");

export async function measureCaching(): Promise<Record<string, number>> {
  const { standIn, counts } = cachingAnthropic();
  const { provider, queue, reply, send, eventsOf, close } = await listenAs("anthropic", standIn);
  const app = await startApp({
    OPENAI_BASE_URL: provider.baseUrl,
    OPENAI_API_KEY: provider.apiKey,
    OPENAI_MODEL: standIn.model,
    SAYWHEN_OPENAI_API: "anthropic",
    SAYWHEN_TASK_MODEL: "task",
  });
  const chatId = randomUUID();
  const post = (path: string, body: object): Promise<Response> =>
    fetch(app.url + path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  async function takeTurn(turn: number): Promise<void> {
    const answer: Reply = { reasoning: [words(30, turn)], text: [words(150, turn)] };
    const isStopped = turn === STOPPED_TURN;
    if (turn % 3 === 0) {
      const name = `notes-${turn}.md`;
      queue.add(
        reply({ reasoning: ["First the notes."], calls: [["write_file", { name, content: words(100, turn) }]] }),
      );
      queue.add(reply({ calls: [["read_file", { name }]] }));
    }
    queue.add(isStopped ? (request) => send(request, eventsOf(answer, request).slice(0, -3)) : reply(answer));
    const next = queue.requests.length;
    const answering = post("/api/run", { chatId, text: words(30, turn), effort: "low", timeZone: zoneOf(turn) });
    if (isStopped) await queue.arrived(next).then(() => post(`/api/chat/${chatId}/stop`, {}));
    const { metadata }: ChatMessage = await (await answering).json();
    if (
      metadata?.status !== (isStopped ? "cancelled" : "completed") ||
      metadata.calls.some(({ outcome }) => outcome !== "done")
    ) {
      throw new Error(`Turn ${turn} went wrong: ${JSON.stringify(metadata)}`);
    }
  }

  try {
    for (let turn = 1; turn <= TURNS; turn++) await takeTurn(turn);
  } finally {
    await app.close();
    await close();
  }
  const sum = (field: "input" | "read" | "written"): number => counts.reduce((all, row) => all + row[field], 0);
  return {
    requests: counts.length,
    inputTokens: sum("input"),
    readFromCache: sum("read"),
    writtenToCache: sum("written"),
    percentCached: (100 * sum("read")) / sum("input"),
  };
}
