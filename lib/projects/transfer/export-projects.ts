import { and, eq, inArray } from "drizzle-orm";
import { markFor } from "../../chats/export/provider-marks.ts";
import type { Orm } from "../../db/database.ts";
import { files } from "../../db/schema/files.ts";
import { projects } from "../../db/schema/projects.ts";
import { exportedFiles } from "../../files/exported-file.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import type { ExportedProject } from "./format.ts";

/** Two fields of the export's JSON, each with a comma after it. The index is not among them: an import makes its own. */
export async function* exportProjects(orm: Orm, userId: string, providers: ProviderAddress[]): AsyncGenerator<string> {
  const rows = await orm.select().from(projects).where(eq(projects.userId, userId)).orderBy(projects.createdAt);
  if (rows.length === 0) return;
  const exported = rows.map(
    ({ id, name, instructions, options }): ExportedProject => ({
      type: "project",
      id,
      name,
      instructions,
      options,
      providerMark: markFor(options, providers),
    }),
  );
  yield `"projects":${JSON.stringify(exported)},"projectFiles":[`;
  const theirs = and(
    eq(files.userId, userId),
    inArray(
      files.projectId,
      rows.map(({ id }) => id),
    ),
  );
  yield* exportedFiles(orm, theirs, ({ projectId }) => ({ type: "project-file", projectId }));
  yield "],";
}
