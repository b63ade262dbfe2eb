// What a chat's model is told of its project. It is stored with the message, so that earlier requests stay as they were.
import { eq, sql } from "drizzle-orm";
import type { Extension } from "../agent/extension.ts";
import type { Orm } from "../db/database.ts";
import { files } from "../db/schema/files.ts";
import { projects } from "../db/schema/projects.ts";
import type { Note } from "../log/events.ts";
import type { Run } from "../log/run.ts";

/** The most that the names of files add to a request, in characters. */
const ROOM_FOR_NAMES = 2000;
const MOST_NAMES = 50;

const NO_PROJECT = "This chat is in no project.";
const NO_FILES = "There are no project files.";
const CHANGED = "This has changed, and replaces what you were told of it before:";

type Facts = { name: string; instructions: string | null; fileCount: number; fileNames: string[] };

async function factsOf(orm: Orm, projectId: string): Promise<Facts | undefined> {
  const itsFiles = sql`from ${files} where project_id = ${projectId}`;
  const [facts] = await orm
    .select({
      name: projects.name,
      instructions: projects.instructions,
      fileCount: sql`(select count(*) ${itsFiles})`.mapWith(Number),
      fileNames: sql<string[]>`to_json(array(select files.name ${itsFiles} order by files.name limit ${MOST_NAMES}))`,
    })
    .from(projects)
    .where(eq(projects.id, projectId));
  return facts;
}

function aboutProject(facts: Facts | undefined): string {
  if (!facts) return NO_PROJECT;
  const instructions = facts.instructions ? `Its instructions:\n\n${facts.instructions}\n` : "It has no instructions.";
  return `This chat is in the user's project ${JSON.stringify(facts.name)}. ${instructions}`;
}

function aboutFiles(facts: Facts | undefined): string {
  if (!facts?.fileCount) return NO_FILES;
  let room = ROOM_FOR_NAMES;
  const names = facts.fileNames
    .map((name) => JSON.stringify(name))
    .filter((name) => {
      room -= name.length;
      return room >= 0;
    });
  const more = facts.fileCount > names.length ? ` and ${facts.fileCount - names.length} more` : "";
  return (
    `The project's files are ${names.join(", ")}${more}. Their content is not given here. Your tools can read them ` +
    "like this chat's own, but not change them. Look in them before you answer what they may bear on. " +
    "Links and charts in your answer reach only this chat's own files."
  );
}

/** At the start of a chat it stands in the system text. Later it is told with a message, when it has changed. */
function noteOn(topic: string, text: string, unsaid: string, earlier: Run[]): Note[] {
  const told = earlier.flatMap(({ notes }) => notes).findLast((note) => note.topic === topic)?.text;
  const update = `${CHANGED} ${text}`;
  if ((told ?? unsaid) === text || told === update) return [];
  if (earlier.length === 0) return [{ topic, place: "system", text }];
  return [{ topic, place: "message", text: told ? update : text, lasts: true }];
}

export const tellOfProject = (orm: Orm): Extension => ({
  async prepareContext({ projectId, earlier }) {
    const facts = projectId ? await factsOf(orm, projectId) : undefined;
    return [
      ...noteOn("project", aboutProject(facts), NO_PROJECT, earlier),
      ...noteOn("project files", aboutFiles(facts), NO_FILES, earlier),
    ];
  },
});
