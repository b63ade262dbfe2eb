// What must not grow, or only slowly: a long chat's costs, memory over many runs, and an answer's storage.
import { sql } from "drizzle-orm";
import { openDatabase } from "../lib/db/open-database.ts";
import { call, type Step, say } from "../tests/support/model-server.ts";
import { chatBody, medianOf, post } from "./client.ts";
import { firstTokenMs } from "./streams.ts";
import type { Saywhen } from "./subjects.ts";
import { residentMb } from "./usage.ts";

const ANSWER = "An answer of an ordinary length. ".repeat(5);
const AT_ONCE = 10;

export async function measureLongChat(
  subject: Saywhen,
  turns: number[],
): Promise<{ firstTokenMs: number; loadMs: number }[]> {
  const script = subject.model.script();
  script.otherwise = say(ANSWER);
  const load = async (): Promise<number> => {
    const began = performance.now();
    const { status } = await subject.app.request("GET", `/api/chat/${script.tag}`);
    if (status !== 200) throw new Error(`Loading the chat gave ${status}.`);
    return performance.now() - began;
  };
  const figures: { firstTokenMs: number; loadMs: number }[] = [];
  for (let turn = 1; figures.length < turns.length; turn++) {
    await post(subject.url, chatBody(script.tag, `Question ${turn}, ${script.tag}`)).ended;
    script.requests.length = 0;
    if (turns.includes(turn))
      figures.push({
        firstTokenMs: await medianOf(7, () => firstTokenMs(subject, script)),
        loadMs: await medianOf(7, load),
      });
  }
  return figures;
}

/** The server's memory after each fifth of `runs` runs, each in a new chat. A tenth of them stay blocked. */
export async function memoryOverRuns({ model, url, pids }: Saywhen, runs: number): Promise<number[]> {
  const readings: number[] = [];
  let begun = 0;
  const work = async (): Promise<void> => {
    while (begun < runs) {
      const number = ++begun;
      const script = model.script(number % 10 === 0 ? call(["fetch_url", { url: model.url }]) : say(ANSWER));
      await post(url, chatBody(script.tag)).ended;
      model.forget(script);
      if (number % (runs / 5) === 0) readings.push(residentMb(pids[0]));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return readings;
}

/** The bytes of the log's rows for one text, sent as one token and as `tokens`. It shuts the app down to look. */
export async function storedBytes(subject: Saywhen, tokens: number): Promise<number[]> {
  const pieces = Array.from({ length: tokens }, (_, index) => `${index % 1000} `);
  const trickle: Step = async (request) => {
    for (const piece of pieces) await new Promise((resolve) => setTimeout(resolve, 1, request.text(piece)));
    request.finish();
  };
  const scripts = [subject.model.script(say(pieces.join(""))), subject.model.script(trickle)];
  for (const { tag } of scripts) await post(subject.url, chatBody(tag)).ended;
  await subject.app.shutDown();
  const database = await openDatabase({
    databaseUrl: subject.databaseUrl,
    dataDir: subject.app.env.SAYWHEN_DATA_DIR as string,
    leaseSeconds: 15,
  });
  const bytesOf = async (chatId: string): Promise<number> => {
    const [row] = await database.orm.execute<{ bytes: number }>(sql`
      select ((select sum(octet_length(data::text)) from events where run_key = key)
        + (select coalesce(sum(pg_column_size(deltas.*)), 0) from deltas where run_key = key))::int as bytes
      from runs where chat_id = ${chatId}`);
    return row?.bytes ?? Number.NaN;
  };
  return Promise.all(scripts.map(({ tag }) => bytesOf(tag))).finally(() => database.close());
}
