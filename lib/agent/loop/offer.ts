// What a step is offered: its system text and its tools.
import { openCalls } from "../../log/schedule.ts";
import type { Model } from "../../models/model.ts";
import { DEMO_PROVIDER } from "../../protocol/providers.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { Offer } from "../extension.ts";
import { askExtensions, branchOf, type Job, showActivity } from "./job.ts";

const OWN_SYSTEM_TEXT =
  "You are a helpful assistant in Saywhen, a chat app. Answers are shown as Markdown, with LaTeX for formulas. " +
  "A ```mermaid block is drawn as a diagram, and a ```vega-lite block (JSON, with a title) as a chart. " +
  'A chart takes a few rows inline, or a table among this chat\'s files: "data": {"url": "totals.csv"}, or ' +
  '"book.xlsx/Sheet". It loads nothing else. For a large table, save the totals as a file first and chart that. ' +
  "Link to a file of this chat by its name, as [the report](report.md), or show an image as ![a plan](plan.svg): " +
  "the user can open and download it. Use a tool only when it helps.";

/** What holds for a whole attempt: the program's text or Saywhen's, and the notes that the branch has stored. */
export async function baseSystemText(job: Job): Promise<string[]> {
  const { runtime, chatId, userId, attempt } = job;
  const { system = OWN_SYSTEM_TEXT } = runtime;
  const base =
    typeof system === "string"
      ? system
      : await unlessAborted(Promise.resolve(system({ userId, chatId })), attempt.signal);
  const notes = branchOf(job)
    .flatMap((run) => run.notes)
    .filter(({ place }) => place === "system");
  return [base, ...notes.map(({ text }) => text)];
}

export async function prepareOffer(job: Job, model: Model, system: string[]): Promise<Offer> {
  const tools = await job.runtime.tools.list({
    signal: job.attempt.signal,
    userId: job.userId,
    admin: job.profile.admin,
    demo: model.provider === DEMO_PROVIDER,
    needed: openCalls(job.attempt.run).map(({ request }) => request.tool),
    onWait: () => showActivity(job, { kind: "starting-tools" }),
  });
  showActivity(job, undefined);
  // Merged, so that an extension which gives back only the text and the tools does not lose `given`.
  return askExtensions<Offer>(job, { system, tools }, async (extension, turn, offer) => ({
    ...offer,
    ...(await extension.beforeStep?.(turn, offer)),
  }));
}
