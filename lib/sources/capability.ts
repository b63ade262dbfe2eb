// A message holds only what its own run found. This serves the rest: earlier sources, and the files that still exist.
import { and, eq, inArray } from "drizzle-orm";
import type { Capability, CoreServices } from "../capability.ts";
import { loadChat } from "../db/chat-rows.ts";
import type { Database } from "../db/database.ts";
import { loadBranch } from "../db/read-runs.ts";
import { files } from "../db/schema/files.ts";
import { findFiles, refOf } from "../files/file-rows.ts";
import { route } from "../http/route.ts";
import { findingsIn, sourcesIn } from "../log/sources.ts";
import { BranchSources } from "../protocol/branch-sources.ts";
import { noSuchChat } from "../protocol/errors.ts";
import { ChatPath } from "../protocol/paths.ts";

async function branchSources(database: Database, userId: string, chatId: string): Promise<BranchSources> {
  const chat = await loadChat(database, chatId);
  if (chat?.userId !== userId) throw noSuchChat();
  const branch = (chat.headKey ? await loadBranch(database, chat.headKey) : []).map(({ run }) => run);
  const sources = sourcesIn(branch);
  const ids = [...new Set(sources.flatMap(({ fileId }) => fileId ?? []))];
  const held = await findFiles(database.orm, and(eq(files.userId, userId), inArray(files.id, ids)));
  let most = 0;
  const highest = branch.map((run) => {
    for (const { number } of findingsIn([run])) most = Math.max(most, number);
    return [run.id, most];
  });
  return { sources, files: held.map(refOf), highest: Object.fromEntries(highest) };
}

export const sourcesCapability = ({ database }: CoreServices): Capability => ({
  routes: () => [
    route(
      "GET /api/chat/{id}/sources",
      {
        summary: "List the sources of the selected branch",
        mounted: true,
        params: ChatPath,
        replies: { 200: { description: "Each once, as it was first found.", schema: BranchSources } },
      },
      async ({ user, params }) => Response.json(await branchSources(database, user.id, params.id)),
    ),
  ],
});
