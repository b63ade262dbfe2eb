import type { Database } from "../db/database.ts";
import { claimOf, newFile } from "../files/new-file.ts";
import { noContent, type Route, route } from "../http/route.ts";
import {
  FoundPassages,
  NewProject,
  PassageQuery,
  Project,
  ProjectChanges,
  ProjectFile,
  ProjectFilePath,
  ProjectFileQuery,
  ProjectFiles,
  ProjectList,
  ProjectPath,
} from "../protocol/projects.ts";
import { addFile, listFiles, removeFile } from "./project-files.ts";
import { changeProject, createProject, deleteProject, listProjects, readProject } from "./projects.ts";

/** A host's clients have projects only if it lets them set `projectId`, and set in them only what they may in a chat. */
const IF_HOST_ALLOWS = {
  mounted: true,
  setsOptions: (body: unknown): string[] => ["projectId", ...Object.keys(body ?? {})],
};

const THE_PROJECT = { 200: { description: "The project.", schema: Project } };
const DONE = { 204: { description: "Done." } };

/** `wakeIndexer` has changed files looked at now, and not at the next round. */
export const projectRoutes = (database: Database, wakeIndexer: () => void): Route[] => [
  route(
    "GET /api/projects",
    {
      summary: "List projects",
      ...IF_HOST_ALLOWS,
      replies: { 200: { description: "Without their instructions.", schema: ProjectList } },
    },
    async ({ user }) => Response.json({ projects: await listProjects(database.orm, user.id) }),
  ),
  route(
    "POST /api/projects",
    { summary: "Make a project", ...IF_HOST_ALLOWS, body: NewProject, replies: THE_PROJECT },
    async ({ user, body }) => Response.json(await createProject(database.orm, user.id, body)),
  ),
  route(
    "GET /api/projects/{id}",
    { summary: "Read a project", ...IF_HOST_ALLOWS, params: ProjectPath, replies: THE_PROJECT },
    async ({ user, params }) => Response.json(await readProject(database.orm, user.id, params.id)),
  ),
  route(
    "PATCH /api/projects/{id}",
    {
      summary: "Rename a project, or set its instructions or the options that its chats begin with",
      ...IF_HOST_ALLOWS,
      params: ProjectPath,
      body: ProjectChanges,
      replies: THE_PROJECT,
    },
    async ({ user, params, body }) => Response.json(await changeProject(database.orm, user.id, params.id, body)),
  ),
  route(
    "DELETE /api/projects/{id}",
    {
      summary: "Delete a project and its files. Its chats stay",
      ...IF_HOST_ALLOWS,
      params: ProjectPath,
      replies: DONE,
    },
    async ({ user, params }) => {
      await deleteProject(database.orm, user.id, params.id);
      return noContent();
    },
  ),
  route(
    "GET /api/projects/{id}/files",
    {
      summary: "List a project's files",
      ...IF_HOST_ALLOWS,
      params: ProjectPath,
      replies: { 200: { description: "GET /api/files/{id} serves each.", schema: ProjectFiles } },
    },
    async ({ user, params }) => Response.json(await listFiles(database.orm, { userId: user.id, projectId: params.id })),
  ),
  route(
    "POST /api/projects/{id}/files",
    {
      summary: "Add a file to a project, in place of any of that name",
      ...IF_HOST_ALLOWS,
      params: ProjectPath,
      query: ProjectFileQuery,
      rawBody: "request",
      replies: { 200: { description: "The stored file. It is indexed in the background.", schema: ProjectFile } },
    },
    async ({ request: { signal }, user, params, query, body }) => {
      const bytes = new Uint8Array(await new Response(body).arrayBuffer());
      await readProject(database.orm, user.id, params.id);
      await database.requireRoom(bytes.length);
      const file = await newFile(query.name, bytes, claimOf(user.id, signal));
      const added = await addFile(database, { userId: user.id, projectId: params.id }, file, signal);
      wakeIndexer();
      return Response.json(added);
    },
  ),
  route(
    "DELETE /api/projects/{id}/files/{fileId}",
    {
      summary: "Remove a file from a project and its index",
      ...IF_HOST_ALLOWS,
      params: ProjectFilePath,
      replies: DONE,
    },
    async ({ user, params }) => {
      await removeFile(database, { userId: user.id, projectId: params.id }, params.fileId);
      wakeIndexer();
      return noContent();
    },
  ),
  route(
    "GET /api/projects/{id}/search",
    {
      summary: "Search a project's files",
      ...IF_HOST_ALLOWS,
      params: ProjectPath,
      query: PassageQuery,
      replies: { 200: { description: "The passages that fit best.", schema: FoundPassages } },
    },
    async ({ user, params, query }) => {
      const { searchProject } = await import("./search/search-project.ts");
      return Response.json(
        await searchProject(database, { userId: user.id, projectId: params.id }, query.q, query.limit),
      );
    },
  ),
];
