// The OpenAPI document, made from the specs that the routes check their requests with.
import { z } from "zod";
import { ErrorReply } from "../protocol/replies.ts";
import type { Reply, Route, RouteSpec } from "./route.ts";

/** Loaders of route files, by their paths from the project's root. */
export type RouteFiles = Record<string, () => Promise<Record<string, unknown>>>;
export type ListedRoute = { method: string; path: string; spec: RouteSpec };

/** It has no route file, because the server takes the upgrade before Next.js sees it. */
const LIVE: ListedRoute = {
  method: "GET",
  path: "/api/live",
  spec: {
    summary: "A WebSocket for the AI SDK's WebSocketChatTransport",
    replies: { 101: { description: "A `send` frame's `body` takes the options of POST /api/chat." } },
  },
};

export async function listRoutes(files: RouteFiles): Promise<ListedRoute[]> {
  const routes: ListedRoute[] = [];
  for (const [file, load] of Object.entries(files)) {
    const path = file.replace(/^\/app|\/route\.ts$/g, "").replace(/\[+(?:\.\.\.)?(\w+)\]+/g, "{$1}");
    for (const [method, handler] of Object.entries(await load())) {
      const { spec } = handler as Partial<Route>;
      if (spec) routes.push({ method, path, spec });
    }
  }
  return routes;
}

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

function parametersOf({ path, spec }: ListedRoute): object[] {
  const inPath = spec.params && jsonSchema(spec.params).properties;
  const query = spec.query && jsonSchema(spec.query);
  return [
    ...(path.match(/(?<=\{)\w+/g) ?? []).map((name) => ({
      name,
      in: "path",
      required: true,
      schema: inPath?.[name] ?? { type: "string" },
    })),
    ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
      name,
      in: "query",
      required: query?.required?.includes(name) ?? false,
      schema,
    })),
  ];
}

function requestBodyOf({ method, spec: { body, rawBody } }: ListedRoute): object | undefined {
  if (rawBody && method !== "GET") return { required: true, content: { "*/*": {} } };
  if (!body) return undefined;
  return { required: !body.safeParse({}).success, content: { "application/json": { schema: jsonSchema(body) } } };
}

function responseOf({ description, schema, mediaType = schema && "application/json" }: Reply): object {
  return { description, content: mediaType && { [mediaType]: { schema: schema && jsonSchema(schema) } } };
}

function operationOf(listed: ListedRoute): object {
  const { summary, access, replies = { "2XX": { description: "Success." } } } = listed.spec;
  return {
    operationId: `${listed.method.toLowerCase()}${listed.path.replace("/api", "").replace(/\W+/g, "_")}`.replace(
      /_$/,
      "",
    ),
    summary,
    description: access === "admin" ? "Only for an administrator." : undefined,
    security: access === "public" ? [] : undefined,
    parameters: parametersOf(listed),
    requestBody: requestBodyOf(listed),
    responses: {
      ...Object.fromEntries(Object.entries(replies).map(([status, reply]) => [status, responseOf(reply)])),
      default: { $ref: "#/components/responses/Refusal" },
    },
  };
}

export async function describeRoutes(files: RouteFiles, version: string): Promise<object> {
  const paths: Record<string, object> = {};
  for (const listed of [...(await listRoutes(files)), LIVE]) {
    paths[listed.path] = { ...paths[listed.path], [listed.method.toLowerCase()]: operationOf(listed) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Saywhen", version },
    servers: [{ url: "/" }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: "http", scheme: "bearer", description: "Needed when accounts are on." } },
      responses: { Refusal: responseOf({ description: "The request changed nothing.", schema: ErrorReply }) },
    },
  };
}
