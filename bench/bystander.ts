// What heavy work does to someone else's stream and Stop.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { pdfOf } from "../tests/chats/samples.ts";
import { docxOf, paragraph } from "../tests/files/samples.ts";
import { count } from "../tests/support/model-server.ts";
import { chatBody, post } from "./client.ts";
import { closingMs, TOKEN_GAP_MS } from "./streams.ts";
import type { Saywhen } from "./subjects.ts";
import { askOfTable, salesCsv } from "./tables.ts";
import { writer } from "./zipf.ts";

const STOP_EVERY_MS = 300;

export type Disturbance = { longestPauseMs: number; longestStopMs: number; seconds: number };
type Work = () => Promise<unknown>;

export async function beside(subject: Saywhen, work: Work): Promise<Disturbance> {
  const began = performance.now();
  let [longestPauseMs, longestStopMs, isWorking] = [0, 0, true];
  let lastAt: number | undefined;
  const script = subject.model.script(count(Number.POSITIVE_INFINITY, TOKEN_GAP_MS));
  const steady = post(subject.url, chatBody(script.tag), (line) => {
    if (!line.includes("text-delta")) return;
    longestPauseMs = Math.max(longestPauseMs, performance.now() - (lastAt ?? performance.now()));
    lastAt = performance.now();
  });
  async function stopOthers(): Promise<void> {
    for (; isWorking; await sleep(STOP_EVERY_MS))
      longestStopMs = Math.max(longestStopMs, await closingMs(subject, "stop"));
  }
  await script.arrived();
  await Promise.all([stopOthers(), work().finally(() => (isWorking = false))]);
  steady.leave();
  return { longestPauseMs, longestStopMs, seconds: (performance.now() - began) / 1000 };
}

/** Any work would cost this much: another process that keeps one core busy. */
export const busyCore: Work = () =>
  once(spawn(process.execPath, ["--eval", "for (const until = Date.now() + 10_000; Date.now() < until; );"]), "exit");

/** The files are made beforehand, because making them would stall the benchmark's own clock. */
export function heavyWork(subject: Saywhen): Record<string, Work> {
  async function send<Reply>(method: string, path: string, body?: string | Uint8Array): Promise<Reply> {
    const response = await fetch(subject.app.url + path, { method, body: body as BodyInit });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
  const write = writer();
  const pages = (number: number): string[] => Array.from({ length: number }, () => write(450));
  const csv = Buffer.from(salesCsv(1_000_000));
  const documents = { "long.docx": docxOf(pages(1000).map(paragraph).join("")), "long.pdf": pdfOf(pages(500)) };
  const texts = Array.from({ length: 40 }, () => pages(50).join("\n\n"));
  return {
    "10 queries over 1,000,000 rows": () => askOfTable(subject, csv),
    async "a Word file of 1,000 pages and a PDF of 500"() {
      for (const [name, bytes] of Object.entries(documents)) await send("POST", `/api/files?name=${name}`, bytes);
    },
    async "indexing 2,000 pages"() {
      const { id } = await send<{ id: string }>("POST", "/api/projects", '{ "name": "Archive" }');
      for (const [number, text] of texts.entries())
        await send("POST", `/api/projects/${id}/files?name=${number}.txt`, text);
      while ((await send<{ catchingUp: boolean }>("GET", `/api/projects/${id}/search?q=any`)).catchingUp)
        await sleep(500);
    },
  };
}
