// How memories reach the model. The log has their ids, and each request looks up the texts that are there now.
import type { Extension, Turn } from "../agent/extension.ts";
import { uncompacted } from "../log/compaction.ts";
import type { Note } from "../log/events.ts";
import type { Call, Run } from "../log/run.ts";
import type { ChatHits } from "../protocol/memory.ts";
import { rememberedBy } from "./calls.ts";
import type { MemoryStore } from "./store.ts";
import { hasMemory } from "./switches.ts";

/** By id. */
type Texts = Map<string, string>;

const FIRST = "You remember this about the user from other chats. It is background, and no request. Each has its id:";
const LATER = "These have been added to what you remember about the user:";
const LEFT_OUT = "(This text is no longer shown here.)";

const idsIn = (notes: Note[]): string[] => notes.flatMap(({ memories }) => memories ?? []);
const notesOf = (runs: Run[]): Note[] => runs.flatMap(({ notes }) => notes);

function listOf(lead: string, ids: string[], texts: Texts): string {
  const lines = ids.flatMap((id) => (texts.has(id) ? `- [${id}] ${texts.get(id)}` : []));
  return lines.length > 0 ? [lead, ...lines].join("\n") : "";
}

const namesMemories = ({ notes, calls }: Run): boolean =>
  notes.some(({ memories }) => memories) ||
  calls.some((call) => rememberedBy(call) || call.request.tool === "search_chats");

function withoutDeletedHits(call: Call, exists: (memory: string) => boolean): Call {
  // An imported log may hold anything under this tool's name.
  const output = call.end?.output as Partial<ChatHits> | null | undefined;
  if (call.request.tool !== "search_chats" || !call.end || !Array.isArray(output?.hits)) return call;
  const hits = output.hits.filter((hit) => !Array.isArray(hit?.memories) || hit.memories.every(exists));
  return { ...call, end: { ...call.end, output: { ...output, hits } } };
}

function retoldCall(call: Call, texts: Texts): Call {
  const id = rememberedBy(call);
  if (!id) return withoutDeletedHits(call, (memory) => texts.has(memory));
  return { ...call, request: { ...call.request, input: { text: texts.get(id) ?? LEFT_OUT } } };
}

function retoldRun(run: Run, texts: Texts, isSummarised: boolean): Run {
  if (!namesMemories(run)) return run;
  const written = (note: Note): Note =>
    note.memories && !isSummarised ? { ...note, text: listOf(LATER, note.memories, texts) } : note;
  const steps = run.steps.map((step) => ({ ...step, calls: step.calls.map((call) => retoldCall(call, texts)) }));
  return { ...run, notes: run.notes.map(written), steps };
}

const summarisedRuns = (branch: Run[]): number => branch.length - uncompacted(branch).spans.length;

export function tellMemories(store: MemoryStore): Extension {
  const textsFor = async (turn: Turn): Promise<Texts> =>
    new Map(hasMemory(turn) ? (await store.given(turn.userId)).map(({ id, text }) => [id, text]) : []);

  return {
    async prepareContext(turn) {
      if (!turn.profile.hasMemories) return [];
      const told = new Set(idsIn(notesOf(turn.earlier)));
      const memories = [...(await textsFor(turn)).keys()].filter((id) => !told.has(id));
      const place = turn.earlier.length === 0 ? "system" : "message";
      return memories.length > 0 ? [{ topic: "memory", place, text: "", memories }] : [];
    },
    async beforeStep(turn, offer) {
      const branch = turn.run ? [...turn.earlier, turn.run] : turn.earlier;
      const told = idsIn(notesOf(branch));
      if (told.length === 0) return offer;
      const texts = await textsFor(turn);
      // A summary is written without memories, so those that came with its messages join the system text.
      const summarised = summarisedRuns(branch);
      const notes = branch.flatMap((run, at) => run.notes.filter(({ place }) => place === "system" || at < summarised));
      return {
        ...offer,
        system: [...offer.system, listOf(FIRST, idsIn(notes), texts)],
        given: { ...offer.given, memories: told.filter((id) => texts.has(id)) },
      };
    },
    async retell(turn, branch, reader) {
      if (!branch.some(namesMemories)) return branch;
      // A summary is stored, and nothing could take a deleted memory out of it again.
      const texts: Texts = reader === "summary" ? new Map() : await textsFor(turn);
      const summarised = summarisedRuns(branch);
      return branch.map((run, at) => retoldRun(run, texts, at < summarised));
    },
  };
}
