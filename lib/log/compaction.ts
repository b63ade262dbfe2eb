// Which part of a branch a summary stands for.
import { picturesOf } from "../protocol/files.ts";
import { estimateTokens, IMAGE_TOKENS } from "../util/tokens.ts";
import { asText } from "./call-result.ts";
import type { Compaction, UserPart } from "./events.ts";
import type { Run, Step } from "./run.ts";

/** A run's message, and its steps from `from` until before `to`. Without `to`, all the rest of it. */
export type Span = { run: Run; from: number; to?: number };

export type CompactionPlan = { earlier?: string; spans: Span[]; covers: Omit<Compaction, "summary"> };

/** The latest summary on a branch, and everything after it. */
export function uncompacted(branch: Run[]): { summary?: string; spans: Span[] } {
  const compaction = branch.findLast((run) => run.compaction)?.compaction;
  const covered = compaction ? branch.findLastIndex((run) => run.id === compaction.runId) : -1;
  const spans = branch.slice(covered + 1).map((run): Span => ({ run, from: 0 }));
  const partly = branch[covered];
  if (partly && compaction?.steps !== undefined) spans.unshift({ run: partly, from: compaction.steps });
  return { summary: partly && compaction?.summary, spans };
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function stepWeight({ parts, calls }: Step): number {
  const written = parts.map((part) => (part.kind === "text" ? estimateTokens(part.text) : 0));
  return sum([
    ...written,
    ...calls.map(({ request, end }) => estimateTokens(asText(request.input) + asText(end?.output))),
  ]);
}

function partWeight(part: UserPart): number {
  if (part.type === "text") return estimateTokens(part.text);
  const { file, abridged } = part;
  if (abridged?.outline) return estimateTokens(abridged.outline);
  const pictures = picturesOf(part);
  if (pictures > 0 || file.kind === "binary") return IMAGE_TOKENS * pictures;
  return (abridged?.characters ?? file.size) / 4;
}

function spanWeight({ run, from }: Span): number {
  const said = run.message.parts.map(partWeight);
  return sum([...said, ...run.steps.slice(from).map(stepWeight)]);
}

/**
 * Summarises all but the newest turns, which may keep `keepShare` of the whole. The last turn stays, except that
 * one that is still going gives up its earlier steps if they outweigh that share. `undefined`: there is nothing to take.
 */
export function planCompaction(branch: Run[], keepShare: number): CompactionPlan | undefined {
  const { summary: earlier, spans } = uncompacted(branch);
  const weights = spans.map(spanWeight);
  let room = sum(weights) * keepShare;
  const last = spans.at(-1);
  const current = last && !last.run.end ? last : undefined;

  if (current) {
    const { run, from } = current;
    let kept = run.steps.length;
    for (; kept > from; kept--) {
      const weight = stepWeight(run.steps[kept - 1] as Step);
      if (weight > room) break;
      room -= weight;
    }
    if (kept > from) {
      return {
        earlier,
        spans: [...spans.slice(0, -1), { run, from, to: kept }],
        covers: { runId: run.id, steps: kept },
      };
    }
  }

  // Whoever asks for a summary of a chat with a single turn can only mean that turn.
  let end = !current && branch.length === 1 ? spans.length : spans.length - 1;
  if (!current) room -= weights[end] ?? 0;
  for (; end > 1 && (weights[end - 1] as number) <= room; end--) room -= weights[end - 1] as number;
  const newest = spans[end - 1];
  return newest && { earlier, spans: spans.slice(0, end), covers: { runId: newest.run.id } };
}
