// A branch as the messages that the model reads. However its runs ended, no provider has cause to refuse them.
import type {
  JSONObject,
  LanguageModelV4Message,
  LanguageModelV4ToolResultOutput,
  LanguageModelV4ToolResultPart,
} from "@ai-sdk/provider";
import type { GivenFile } from "../protocol/files.ts";
import { excerpt } from "../util/text.ts";
import { asText, failureText } from "./call-result.ts";
import { citableResult, sourcesBehind } from "./citable.ts";
import { type Span, uncompacted } from "./compaction.ts";
import type { Extras, Note, UserPart } from "./events.ts";
import { type FileSources, fileContent } from "./file-content.ts";
import type { Call, Run, Steer, Step } from "./run.ts";
import { fileGroups, shownImages } from "./shown-images.ts";

type Message = LanguageModelV4Message;
type Content<Role> = Extract<Message, { role: Role }>["content"];

export type HistoryOptions = Omit<FileSources, "shown"> & {
  /** The model that will read it. Reasoning and extras go back only to where they came from. */
  origin?: string;
};

type Sources = HistoryOptions & FileSources;

export const RESULT_LIMIT = 50_000;

export const REMINDER =
  "<system-reminder>The user cut your previous answer off on purpose. Do not take it up again, or repeat its " +
  "calls, unless the message below asks for that. Do not mention this reminder.</system-reminder>\n\n";

const text = (value: string): { type: "text"; text: string } => ({ type: "text", text: value.toWellFormed() });

function wellFormed(input: JSONObject): JSONObject {
  // JSON.stringify escapes only lone surrogates, so this finds nothing else. An escaped backslash is stepped over.
  const json = JSON.stringify(input).replace(/\\(\\|ud[89a-f][0-9a-f]{2})/g, (all, rest) =>
    rest === "\\" ? all : "\ufffd",
  );
  return JSON.parse(json);
}

function userContent(part: UserPart, options: Sources): Content<"user"> {
  if (part.type === "file") return fileContent(part, options);
  return part.text.trim() ? [text(part.text)] : [];
}

function resultOutput({ request, end, approval, child }: Call, options: Sources): LanguageModelV4ToolResultOutput {
  if (!end || end.outcome === "denied") {
    const reason = approval?.reason ? ` Their reason: ${approval.reason}` : "";
    return { type: "error-text", value: `The user denied this call, so it did not run.${reason}`.toWellFormed() };
  }
  const result = end.outcome === "done" ? asText(end.output) : failureText(end, request);
  const shown = end.sources ? citableResult(end.sources, end.output, RESULT_LIMIT) : excerpt(result, RESULT_LIMIT);
  const value = (shown + sourcesBehind(shown, child ? [child] : [])).toWellFormed() || "(no output)";
  if (end.outcome !== "done") return { type: "error-text", value };
  const images = (end.files ?? []).flatMap((file) => (file.kind === "image" ? fileContent({ file }, options) : []));
  return images.length > 0 ? { type: "content", value: [text(value), ...images] } : { type: "text", value };
}

function stepMessages(step: Step, options: Sources): Message[] {
  // A step that was cut has reasoning without its successor, and items that its provider never finished.
  const echoes = step.start.origin === options.origin && step.end?.finish === "stop";
  const extrasOf = (extras?: Extras): { providerOptions?: Extras } =>
    echoes && extras ? { providerOptions: extras } : {};
  const content: Content<"assistant"> = [];
  let saysSomething = step.calls.length > 0;
  for (const part of step.parts) {
    const isSpoken = part.kind === "text" && part.text.trim() !== "";
    saysSomething ||= isSpoken;
    if (isSpoken || (echoes && (part.kind === "reasoning" || part.extras))) {
      content.push({ type: part.kind, text: part.text.toWellFormed(), ...extrasOf(part.extras) });
    }
  }
  if (!saysSomething) return [];
  const results: LanguageModelV4ToolResultPart[] = [];
  for (const call of step.calls) {
    const { id: toolCallId, tool, input, extras } = call.request;
    // A model can make up any name, and servers check the names in a history too.
    const toolName = tool.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
    content.push({ type: "tool-call", toolCallId, toolName, input: wellFormed(input), ...extrasOf(extras) });
    results.push({ type: "tool-result", toolCallId, toolName, output: resultOutput(call, options) });
  }
  const said: Message = { role: "assistant", content };
  return results.length > 0 ? [said, { role: "tool", content: results }] : [said];
}

/** Keeps the roles alternating. */
function add(history: Message[], message: Message): void {
  const last = history.at(-1);
  if (last?.role === "assistant" && message.role === "assistant") {
    last.content.push(...message.content);
    return;
  }
  if (message.role === "user" && last && last.role !== "assistant") {
    history.push({ role: "assistant", content: [text(last.role === "tool" ? "(Paused here.)" : "(No answer yet.)")] });
  }
  history.push(message);
}

function addSteers(history: Message[], steers: Steer[]): void {
  if (steers.length === 0) return;
  const said = steers.map((steer) => steer.text).join("\n\n");
  const last = history.at(-1);
  if (last?.role === "user") last.content.push(text(`\n\n${said}`));
  else add(history, { role: "user", content: [text(said)] });
}

const notesText = (notes: Note[]): Content<"user"> =>
  notes.filter((note) => note.text).map((note) => text(`<app-note>${note.text}</app-note>\n\n`));

/** What these runs' messages had changed of the system text. A summary must not take that back. */
export function updatesIn(runs: Run[]): Note[] {
  const notes = runs.flatMap((run) => run.notes);
  const topics = new Set(notes.filter(({ place }) => place === "system").map(({ topic }) => topic));
  const updates = notes.filter(({ place, topic, lasts }) => place === "message" && (lasts || topics.has(topic)));
  return [...new Map(updates.map((note) => [note.topic, note])).values()];
}

function addSpan(history: Message[], { run, from, to }: Span, reminder: boolean, options: Sources): void {
  const content = run.message.parts.flatMap((part) => userContent(part, options));
  if (content.length === 0) content.push(text("(An empty message.)"));
  content.unshift(...notesText(run.notes.filter(({ place }) => place === "message")));
  if (reminder) content.unshift(text(REMINDER));
  add(history, { role: "user", content });
  let steersGiven = run.steps[from - 1]?.start.steers ?? 0;
  for (const step of run.steps.slice(from, to)) {
    addSteers(history, run.steers.slice(steersGiven, step.start.steers));
    steersGiven = step.start.steers;
    for (const message of stepMessages(step, options)) add(history, message);
  }
  if (to === undefined) addSteers(history, run.steers.slice(steersGiven));
}

/** These spans alone, with no summary and no reminder. */
export function spanMessages(spans: Span[], options: HistoryOptions): Message[] {
  const history: Message[] = [];
  const sources = { ...options, shown: shownImages(spans) };
  for (const span of spans) addSpan(history, span, false, sources);
  return history;
}

export function toHistory(branch: Run[], options: HistoryOptions): Message[] {
  const { summary, spans } = uncompacted(branch);
  const history: Message[] = [];
  const first = branch.length - spans.length;
  if (summary) {
    // Of a run that is summarised in part, only what came before the summary, so that later requests begin alike.
    const partly = spans.slice(0, spans[0]?.from ? 1 : 0).map(({ run, from }) => {
      const next = run.steps[from]?.start;
      return { ...run, events: next ? run.events.slice(0, run.events.indexOf(next)) : run.events };
    });
    const summarised = [...branch.slice(0, first), ...partly];
    const scope = spans[0]?.from ? ", and of your work so far on the message that follows" : "";
    add(history, {
      role: "user",
      content: [
        ...notesText(updatesIn(branch.slice(0, first))),
        text(
          `This is a summary of our conversation until now${scope}:\n\n${summary}${sourcesBehind(summary, summarised)}`,
        ),
      ],
    });
    add(history, { role: "assistant", content: [text("Understood.")] });
  }
  const sources = { ...options, shown: shownImages(spans) };
  for (const [index, span] of spans.entries()) {
    // Derived and never stored, so it cannot stack, reach a transcript, or outlive a regeneration.
    const reminder = branch[first + index - 1]?.end?.ending.reason === "user";
    addSpan(history, span, reminder, sources);
  }
  return history;
}

/** The files whose content the history of these spans holds. */
export function filesIn(spans: Span[]): GivenFile[] {
  const shown = shownImages(spans);
  return fileGroups(spans)
    .flat()
    .filter(({ file }) => file.kind !== "image" || shown.has(file));
}
