import { z } from "zod";
import { loadChat } from "../../db/chat-rows.ts";
import type { Database } from "../../db/database.ts";
import { type ChatFiles, hasText } from "../../protocol/files.ts";
import { PROJECT_LIMITS } from "../../protocol/project-limits.ts";
import { defineTool } from "../../tools/define-tool.ts";
import type { RunnableTool } from "../../tools/tool.ts";
import { pollFor } from "../../util/poll-for.ts";
import { runInWorker } from "../../workers/pool.ts";
import type { Collection } from "./bm25.ts";
import type { FilesToRank, RankedFiles } from "./rank-files.worker.ts";
import { bestPassages, collectionOf, termsOfQuery } from "./search-project.ts";

const PASSAGES = 8;
/** Of a chat's own files together, which are read through for each search. */
const MOST_CHARACTERS = 20_000_000;
/** A file that was added a moment ago is worth a short wait. */
const INDEX_WAIT_MS = 3000;

const STILL_INDEXING = "The project's files are still being indexed, so a later search may find more.";
const NOTHING_FOUND = "Nothing was found. Try other words, in the language of the files.";

async function ownTexts(files: ChatFiles): Promise<{ texts: FilesToRank["files"]; notes: string[] }> {
  const texts: FilesToRank["files"] = [];
  const unread: string[] = [];
  let room = MOST_CHARACTERS;
  for (const file of (await files.list({ own: true })).filter(hasText).sort((a, b) => a.size - b.size)) {
    const content = room > 0 ? await files.read(file.name) : undefined;
    const text = content?.kind === "text" ? content.text : "";
    if (text.length >= room) unread.push(JSON.stringify(file.name));
    else texts.push({ ...file, text });
    room -= text.length;
  }
  const note = `These are too long to be searched in a chat, though they could be in a project: ${unread.join(", ")}.`;
  return { texts, notes: unread.length > 0 ? [note] : [] };
}

export function searchFiles(database: Database): RunnableTool {
  async function inProject(
    userId: string,
    projectId: string,
    terms: string[],
    signal: AbortSignal,
  ): ReturnType<typeof collectionOf> {
    const read = (): ReturnType<typeof collectionOf> => collectionOf(database, { userId, projectId }, terms);
    const whole = await pollFor(INDEX_WAIT_MS, async () => {
      signal.throwIfAborted();
      const collection = await read();
      return collection.catchingUp ? undefined : collection;
    });
    return whole ?? read();
  }

  return defineTool({
    name: "search_files",
    description:
      "Search the text of this chat's files and its project's. Returns the best passages, each with its file and " +
      "page. It matches words and not meaning, so if nothing fits, try the words that the files would use.",
    input: z.object({ query: z.string().min(1).max(PROJECT_LIMITS.query).describe("Key words, or a whole question.") }),
    readOnly: true,
    async execute({ query }, { chatId, userId, signal, files, cite }) {
      const terms = termsOfQuery(query);
      const projectId = (await loadChat(database, chatId))?.projectId;
      const empty: Collection = { passages: 0, words: 0, having: new Map(terms.map((term) => [term, 0])) };
      const project = projectId ? await inProject(userId, projectId, terms, signal) : undefined;
      const { texts, notes } = await ownTexts(files);
      if (project?.catchingUp) notes.push(STILL_INDEXING);

      const input: FilesToRank = { files: texts, beside: project ?? empty, limit: PASSAGES };
      const job = { userId, signal, priority: "tool", seconds: 120 } as const;
      const { hits, together }: RankedFiles =
        texts.length > 0 ? await runInWorker("rank-files", input, job) : { hits: [], together: input.beside };
      if (projectId) hits.push(...(await bestPassages(database, projectId, together, PASSAGES)));
      const found = hits.sort((a, b) => b.score - a.score).slice(0, PASSAGES);
      if (found.length === 0) return [NOTHING_FOUND, ...notes].join(" ");
      cite(
        found.map(({ file, fileId, mediaType, page, text }) => ({
          title: file,
          fileId,
          mediaType,
          page,
          passage: text,
        })),
      );
      return [...found.map(({ file, page, text }) => ({ file, page, text })), ...notes];
    },
  });
}
