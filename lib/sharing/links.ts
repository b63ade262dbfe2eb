// A person's own links: making, listing and revoking them.
import { hash, randomBytes } from "node:crypto";
import { and, desc, eq, isNotNull, type SQL } from "drizzle-orm";
import { ownChat } from "../chats/change-chat.ts";
import type { Database, Orm } from "../db/database.ts";
import { loadBranch } from "../db/read-runs.ts";
import { chats } from "../db/schema/chats.ts";
import { files } from "../db/schema/files.ts";
import { shares } from "../db/schema/shares.ts";
import { findFiles } from "../files/file-rows.ts";
import { chatDeleted, Refusal } from "../protocol/errors.ts";
import type { Documents } from "../protocol/providers.ts";
import type { SharingRules } from "../protocol/sharing.ts";
import { type ShownBranch, shownBranch } from "./shown-events.ts";

export const SHARE_LIMITS = { megabytes: 10, linksOfChat: 20 };

export const RULES_KEY = "sharing";

export const rulesIn = async (documents: Documents): Promise<SharingRules> =>
  (await documents.get<SharingRules>(RULES_KEY)) ?? { allowPublic: true };

export type Copy = ShownBranch & { title: string };

const { id, chatId, title, createdAt } = shares;
const LISTED = { id, chatId, title, public: shares.public, createdAt };
export type LinkRow = Pick<typeof shares.$inferSelect, keyof typeof LISTED>;

const isOpen = isNotNull(shares.digest);

/** What a link that is made now would hold. */
export async function copyOf(database: Database, userId: string, chatId: string): Promise<Copy> {
  const { title, headKey, projectId } = await ownChat(database.orm, userId, chatId);
  if (!headKey) throw new Refusal("conflict", "This chat has no messages to share yet.");
  const branch = (await loadBranch(database, headKey)).map(({ run }) => run);
  if (branch.length === 0) throw chatDeleted();
  const fileIds = (await findFiles(database.orm, eq(files.chatId, chatId))).map((file) => file.id);
  const copy = { title, ...shownBranch(branch, { fileIds, isInProject: projectId !== null }) };
  if (Buffer.byteLength(JSON.stringify(copy)) > SHARE_LIMITS.megabytes * 2 ** 20) {
    const limit = `more than ${SHARE_LIMITS.megabytes} MB of text, which is too much for a link`;
    throw new Refusal("too-large", `This chat has ${limit}. Export it instead.`);
  }
  return copy;
}

/** The same copy for the same readers has one link, however often it is asked for. */
export async function storeLink(
  database: Database,
  link: { userId: string; chatId: string; public: boolean },
  copy: Copy,
): Promise<LinkRow> {
  const content = JSON.stringify([link.public, copy]);
  const digest = hash("sha256", content);
  await database.requireRoom(content.length);
  return database.transaction(async (tx) => {
    // Holding the chat's row, links are counted and made one at a time, and none is made for a deleted chat.
    const held = await tx.select({ id: chats.id }).from(chats).where(eq(chats.id, link.chatId)).for("no key update");
    if (held.length === 0) throw chatDeleted();
    const ofChat = and(eq(shares.chatId, link.chatId), isOpen);
    const others = await tx
      .select({ ...LISTED, digest: shares.digest })
      .from(shares)
      .where(ofChat);
    const same = others.find((other) => other.digest === digest);
    if (same) return same;
    if (others.length >= SHARE_LIMITS.linksOfChat)
      throw new Refusal("conflict", `A chat can have ${SHARE_LIMITS.linksOfChat} links. Revoke one first.`);
    const row = { ...link, ...copy, digest, id: randomBytes(20).toString("hex"), createdAt: new Date() };
    await tx.insert(shares).values(row);
    return row;
  });
}

export const listLinks = (orm: Orm, userId: string): Promise<LinkRow[]> =>
  orm
    .select(LISTED)
    .from(shares)
    .where(and(eq(shares.userId, userId), isOpen))
    .orderBy(desc(shares.createdAt));

/** Returns how many of the person's links there are of this kind, those that were revoked before included. */
export async function revokeLinks(orm: Orm, userId: string, which: SQL): Promise<number> {
  const revoked = await orm
    .update(shares)
    .set({ runs: null, digest: null, title: "", fileIds: [] })
    .where(and(eq(shares.userId, userId), which))
    .returning({ id });
  return revoked.length;
}
