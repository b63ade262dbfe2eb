// A chat's own files have no index, since each branch has others. They are read through for each search.
import type { FileRef } from "../../protocol/files.ts";
import { passagesOf } from "../index/passages.ts";
import { termCounter } from "../index/terms.ts";
import { type Collection, scorerOf, tellingTerms } from "./bm25.ts";
import type { Hit } from "./search-project.ts";

/** `beside` is the project's collection, with which these files are ranked as one. */
export type FilesToRank = { files: (FileRef & { text: string })[]; beside: Collection; limit: number };
export type RankedFiles = { hits: Hit[]; together: Collection };

export default function rankFiles({ files, beside: together, limit }: FilesToRank): RankedFiles {
  const countTerms = termCounter();
  const matches = files.flatMap((file) =>
    passagesOf(file).flatMap((passage) => {
      const { counts: all, length } = countTerms(passage.text);
      const counts = [...all].filter(([term]) => together.having.has(term));
      together.passages++;
      together.words += length;
      for (const [term] of counts) together.having.set(term, (together.having.get(term) ?? 0) + 1);
      return counts.length > 0 ? [{ file, passage, counts, length }] : [];
    }),
  );
  const scorers = new Map(tellingTerms(together).map((term) => [term, scorerOf(together, term)]));
  const hits = matches.map(({ file, passage, counts, length }): Hit => {
    const score = counts.reduce((sum, [term, count]) => sum + (scorers.get(term)?.(count, length) ?? 0), 0);
    return { file: file.name, fileId: file.id, mediaType: file.mediaType, ...passage, score };
  });
  const best = hits.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return { hits: best.slice(0, limit), together };
}
