// What starting a chat needs to know of projects.
import { and, eq, isNull, or, sql } from "drizzle-orm";
import { Refusal } from "../protocol/errors.ts";
import type { ProjectOptions } from "../protocol/projects.ts";
import type { Orm } from "./database.ts";
import { chats } from "./schema/chats.ts";
import { projects } from "./schema/projects.ts";

/** Also for someone else's, which must look no different. */
export const noSuchProject = (): Refusal =>
  new Refusal("not-found", "There is no such project. It may have been deleted.", { facts: { field: "projectId" } });

/** What its chats begin with. In a transaction, the project cannot be deleted before that ends. */
export async function optionsOfProject(orm: Orm, userId: string, id: string): Promise<ProjectOptions> {
  const [project] = await orm
    .select({ options: projects.options })
    .from(projects)
    .where(and(eq(projects.id, id), eq(projects.userId, userId)))
    .for("key share");
  if (!project) throw noSuchProject();
  return project.options;
}

/** The id here of the project that an export calls `exportedId`. */
export async function findImportedProject(orm: Orm, userId: string, exportedId: string): Promise<string | undefined> {
  const isIt = or(eq(projects.id, exportedId), eq(projects.origin, exportedId));
  const [project] = await orm
    .select({ id: projects.id })
    .from(projects)
    .where(and(eq(projects.userId, userId), isIt));
  return project?.id;
}

/**
 * Puts a chat that has no messages into a project, and makes it if need be. What the chat has chosen for itself stays,
 * and a model's name stays with its provider. Any other chat is left as it is. Call it in a transaction.
 */
export async function beginInProject(tx: Orm, userId: string, chatId: string, projectId: string): Promise<void> {
  const options = await optionsOfProject(tx, userId, projectId);
  const handedOn = sql`case when ${chats.options} ?| array['provider', 'model']
    then excluded.options - 'provider' - 'model' else excluded.options end`;
  await tx
    .insert(chats)
    .values({ id: chatId, userId, title: "", projectId, options })
    .onConflictDoUpdate({
      target: chats.id,
      set: { projectId, options: sql`${handedOn} || ${chats.options}` },
      setWhere: and(eq(chats.userId, userId), isNull(chats.headKey)),
    });
}
