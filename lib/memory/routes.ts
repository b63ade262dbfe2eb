import { randomUUID } from "node:crypto";
import { noContent, type Route, route } from "../http/route.ts";
import { KeptMemory, Memory, MemoryBody, MemoryList } from "../protocol/memory.ts";
import { MEMORY_SIZE, MEMORY_TOOLS } from "../protocol/memory-limits.ts";
import { IdPath } from "../protocol/paths.ts";
import { shortId } from "./calls.ts";
import { type MemoryStore, sizeOf } from "./store.ts";

const ADDED = { 200: { description: "The memory, or the one that had this text already.", schema: Memory } };
const DONE = { 204: { description: "Done." } };

// A host that offers `remember` has to let its people see and delete what it stored.
export const memoryRoutes = (store: MemoryStore): Route[] => [
  route(
    "GET /api/memories",
    {
      summary: "List your memories",
      mountedWith: MEMORY_TOOLS,
      replies: { 200: { description: "All.", schema: MemoryList } },
    },
    async ({ user }) => {
      const memories = await store.list(user.id);
      return Response.json({ memories, used: sizeOf(memories), size: MEMORY_SIZE } satisfies MemoryList);
    },
  ),
  route(
    "POST /api/memories",
    { summary: "Add a memory", mountedWith: MEMORY_TOOLS, body: MemoryBody, replies: ADDED },
    async ({ user, body }) => Response.json(await store.add(user.id, { id: shortId(randomUUID()), ...body })),
  ),
  route(
    "DELETE /api/memories",
    { summary: "Delete all your memories", mountedWith: MEMORY_TOOLS, replies: DONE },
    async ({ user }) => {
      await store.deleteAll(user.id);
      return noContent();
    },
  ),
  route(
    "GET /api/memories/{id}",
    {
      summary: "Read a memory, even one that a run has forgotten",
      mountedWith: MEMORY_TOOLS,
      params: IdPath,
      replies: { 200: { description: "The memory.", schema: KeptMemory } },
    },
    async ({ user, params }) => Response.json(await store.find(user.id, params.id)),
  ),
  route(
    "POST /api/memories/{id}",
    {
      summary: "Add a memory under an id of your choice",
      mountedWith: MEMORY_TOOLS,
      params: IdPath,
      body: MemoryBody,
      replies: ADDED,
    },
    async ({ user, params, body }) => Response.json(await store.add(user.id, { ...params, ...body })),
  ),
  route(
    "PATCH /api/memories/{id}",
    {
      summary: "Change a memory's text",
      mountedWith: MEMORY_TOOLS,
      params: IdPath,
      body: MemoryBody,
      replies: { 200: { description: "As it is now.", schema: Memory } },
    },
    async ({ user, params, body }) => Response.json(await store.edit(user.id, params.id, body.text)),
  ),
  route(
    "DELETE /api/memories/{id}",
    { summary: "Delete a memory for good", mountedWith: MEMORY_TOOLS, params: IdPath, replies: DONE },
    async ({ user, params }) => {
      await store.delete(user.id, params.id);
      return noContent();
    },
  ),
];
