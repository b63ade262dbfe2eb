// Making, changing and deleting projects. Someone else's is `not-found`.
import { randomUUID } from "node:crypto";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { cleanOptions } from "../db/chat-rows.ts";
import type { Orm } from "../db/database.ts";
import { noSuchProject } from "../db/project-rows.ts";
import { projects } from "../db/schema/projects.ts";
import { Refusal } from "../protocol/errors.ts";
import { PROJECT_LIMITS } from "../protocol/project-limits.ts";
import type { NewProject, Project, ProjectChanges, ProjectSummary } from "../protocol/projects.ts";
import { cleanText, oneLine } from "../util/text.ts";

const SUMMARY = {
  id: projects.id,
  name: projects.name,
  options: projects.options,
  createdAt: projects.createdAt,
  updatedAt: projects.updatedAt,
};
const WHOLE = { ...SUMMARY, instructions: projects.instructions };

type Row = Pick<typeof projects.$inferSelect, keyof typeof SUMMARY> & { instructions?: string | null };

function projectOf(row: Row | undefined): Project {
  if (!row) throw noSuchProject();
  const { instructions, createdAt, updatedAt, ...rest } = row;
  const times = { createdAt: createdAt.getTime(), updatedAt: updatedAt.getTime() };
  return { ...rest, ...(instructions && { instructions }), ...times };
}

export const isOwnProject = (userId: string, id: string): SQL | undefined =>
  and(eq(projects.id, id), eq(projects.userId, userId));

/** As people read them: "2" before "10", and whatever the database's own order is. */
export const byName = (a: { name: string }, b: { name: string }): number => NAMES.compare(a.name, b.name);
const NAMES = new Intl.Collator("en", { numeric: true });

function cleanProjectName(name: string): string {
  const line = oneLine(cleanText(name));
  if (!line) throw new Refusal("malformed", "name: expected some text", { facts: { field: "name" } });
  return line;
}

const optionsWith = (before: SQL, changes: Omit<ProjectChanges, "name" | "instructions">): SQL =>
  sql`jsonb_strip_nulls(${before} || ${JSON.stringify(cleanOptions(changes))}::jsonb)`;

export async function listProjects(orm: Orm, userId: string): Promise<ProjectSummary[]> {
  const rows = await orm.select(SUMMARY).from(projects).where(eq(projects.userId, userId)).orderBy(projects.createdAt);
  return rows.map(projectOf).sort(byName);
}

export async function readProject(orm: Orm, userId: string, id: string): Promise<Project> {
  return projectOf((await orm.select(WHOLE).from(projects).where(isOwnProject(userId, id)))[0]);
}

/** `origin` is the id that an imported project had. It keeps it, unless that is taken here. */
export async function createProject(orm: Orm, userId: string, given: NewProject, origin?: string): Promise<Project> {
  const { name, instructions, ...options } = given;
  if ((await orm.$count(projects, eq(projects.userId, userId))) >= PROJECT_LIMITS.projects) {
    throw new Refusal(
      "too-large",
      `You have ${PROJECT_LIMITS.projects} projects, which is the most. Delete one first.`,
    );
  }
  const isFree = origin !== undefined && (await orm.$count(projects, eq(projects.id, origin))) === 0;
  const values = {
    id: isFree ? origin : randomUUID(),
    userId,
    name: cleanProjectName(name),
    instructions: instructions && cleanText(instructions),
    options: optionsWith(sql`'{}'::jsonb`, options),
    origin,
  };
  return projectOf((await orm.insert(projects).values(values).returning(WHOLE))[0]);
}

export async function changeProject(orm: Orm, userId: string, id: string, changes: ProjectChanges): Promise<Project> {
  const { name, instructions, ...options } = changes;
  const set = {
    name: name && cleanProjectName(name),
    instructions: instructions && cleanText(instructions),
    options: optionsWith(sql`${projects.options}`, options),
    updatedAt: sql`now()`,
  };
  return projectOf((await orm.update(projects).set(set).where(isOwnProject(userId, id)).returning(WHOLE))[0]);
}

/** Its files and their index go with it. Its chats stay, in no project. */
export async function deleteProject(orm: Orm, userId: string, id: string): Promise<void> {
  const gone = await orm.delete(projects).where(isOwnProject(userId, id)).returning({ id: projects.id });
  if (gone.length === 0) throw noSuchProject();
}
