// A project's files. Each has a row in `project_cuts`, which says how far the index has come with it.
import { and, eq, ne, sql } from "drizzle-orm";
import type { Database, Orm } from "../db/database.ts";
import { noSuchProject } from "../db/project-rows.ts";
import { files } from "../db/schema/files.ts";
import { projectCuts } from "../db/schema/project-index.ts";
import { projects } from "../db/schema/projects.ts";
import { refOf, storeFile } from "../files/file-rows.ts";
import type { NewFile } from "../files/new-file.ts";
import { isRefusal, Refusal } from "../protocol/errors.ts";
import { type FileRef, hasText } from "../protocol/files.ts";
import { PROJECT_LIMITS } from "../protocol/project-limits.ts";
import type { ProjectFile, ProjectFiles } from "../protocol/projects.ts";
import { blocksOf, markStale, readProgress } from "./index/blocks.ts";
import { byName, isOwnProject, readProject } from "./projects.ts";

export type OwnProject = { userId: string; projectId: string };

/** Refuses a file for which the project has no room. Gives the id of the one that it replaces, which does not count. */
async function findPlace(tx: Orm, projectId: string, { name, size }: FileRef): Promise<string | null> {
  const isOther = ne(files.name, name);
  const [held = { count: 0, bytes: 0, replaced: null }] = await tx
    .select({
      count: sql`count(*) filter (where ${isOther})`.mapWith(Number),
      bytes: sql`coalesce(sum(${files.size}) filter (where ${isOther}), 0)`.mapWith(Number),
      replaced: sql<string | null>`max(${files.id}) filter (where not ${isOther})`,
    })
    .from(files)
    .where(eq(files.projectId, projectId));
  const refuse = (most: string): Refusal =>
    new Refusal("too-large", `“${name}” was not added: a project holds at most ${most}. Remove a file first.`);
  if (held.count >= PROJECT_LIMITS.files) throw refuse(`${PROJECT_LIMITS.files.toLocaleString("en")} files`);
  if (held.bytes + size > PROJECT_LIMITS.bytes) throw refuse(`${PROJECT_LIMITS.bytes / 2 ** 30} GB`);
  return held.replaced;
}

/** Changes to a project's files and to its index happen one at a time, also across replicas. */
async function lockOwn(tx: Orm, { userId, projectId }: OwnProject): Promise<void> {
  const own = isOwnProject(userId, projectId);
  const found = await tx.select({ id: projects.id }).from(projects).where(own).for("no key update");
  if (found.length === 0) throw noSuchProject();
}

/** False if there was no such file. Its passages go with it, and the blocks that held them are built again. */
async function remove(tx: Orm, projectId: string, fileId: string): Promise<boolean> {
  const [file] = await tx
    .select({ id: files.id, first: projectCuts.first, count: projectCuts.count })
    .from(files)
    .innerJoin(projectCuts, eq(projectCuts.fileId, files.id))
    .where(and(eq(files.projectId, projectId), eq(files.id, fileId)));
  if (!file) return false;
  await tx.delete(files).where(eq(files.id, file.id));
  await markStale(tx, projectId, blocksOf(file));
  return true;
}

function withoutText({ kind }: FileRef): string {
  return kind === "image" ? "It is a picture, which the model can look at." : "It is not text. Only code can read it.";
}

/** It takes the place of a file of the same name. */
export async function addFile(
  database: Database,
  own: OwnProject,
  file: NewFile,
  signal?: AbortSignal,
): Promise<ProjectFile> {
  const { userId, projectId } = own;
  const ref = await storeFile(database.orm, userId, file, signal);
  const reason = hasText(ref) ? undefined : withoutText(ref);
  try {
    await database.transaction(async (tx) => {
      await lockOwn(tx, own);
      const replaced = await findPlace(tx, projectId, ref);
      if (replaced) await remove(tx, projectId, replaced);
      await tx.execute(sql`
        with joined as (update files set project_id = ${projectId} where id = ${ref.id})
        insert into project_cuts (file_id, project_id, done, reason)
        values (${ref.id}, ${projectId}, ${reason !== undefined}, ${reason ?? null})`);
    });
  } catch (error) {
    if (isRefusal(error)) await database.orm.delete(files).where(eq(files.id, ref.id));
    throw error;
  }
  return { ...ref, addedAt: Date.now(), state: reason ? "unsearchable" : "indexing", reason };
}

export function removeFile(database: Database, own: OwnProject, fileId: string): Promise<void> {
  return database.transaction(async (tx) => {
    await lockOwn(tx, own);
    if (!(await remove(tx, own.projectId, fileId)))
      throw new Refusal("not-found", "This project has no such file. It may have been removed or replaced.");
  });
}

export async function listFiles(orm: Orm, { userId, projectId }: OwnProject): Promise<ProjectFiles> {
  await readProject(orm, userId, projectId);
  const { id, name, mediaType, size, kind, warning, pictures, createdAt } = files;
  const rows = await orm
    .select({ file: { id, name, mediaType, size, kind, warning, pictures }, createdAt, cut: projectCuts })
    .from(files)
    .innerJoin(projectCuts, eq(projectCuts.fileId, files.id))
    .where(eq(files.projectId, projectId));
  // Read second, since a file's blocks become stale at the moment that its cut is done.
  const { isStale, hasAll } = await readProgress(orm, projectId);
  const listed = rows.map(({ file, createdAt, cut }): ProjectFile => {
    const state = cut.reason ? "unsearchable" : cut.done && hasAll(cut) ? "searchable" : "indexing";
    return { ...refOf(file), addedAt: createdAt.getTime(), state, reason: cut.reason ?? undefined };
  });
  return { files: listed.sort(byName), catchingUp: isStale || rows.some(({ cut }) => !cut.done) };
}
