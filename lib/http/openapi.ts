// The OpenAPI document, made from the specs that the routes check their requests with.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { ErrorReply } from "../protocol/replies.ts";
import { packageRoot } from "../settings/package-root.ts";
import { type Reply, type Route, route } from "./route.ts";

type ListedRoute = Omit<Route, "handle">;

/** It is no `Route`, because an upgrade never becomes a `Response`. */
const LIVE: ListedRoute = {
  method: "GET",
  path: "/api/live",
  spec: {
    summary: "A WebSocket for the AI SDK's WebSocketChatTransport",
    replies: { 101: { description: "A `send` frame's `body` takes the options of POST /api/chat." } },
  },
};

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
  const { summary, access, replies } = listed.spec;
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

function describeRoutes(routes: Route[], version: string): object {
  const paths: Record<string, object> = {};
  for (const listed of [...routes, LIVE]) {
    const path = listed.path.replace("{...", "{");
    paths[path] = { ...paths[path], [listed.method.toLowerCase()]: operationOf({ ...listed, path }) };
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

/** These routes, and one more that describes them. */
export function withOpenApi(routes: Route[]): Route[] {
  const all = routes.concat(
    route(
      "GET /api/openapi.json",
      {
        summary: "This document",
        access: "public",
        replies: { 200: { description: "OpenAPI 3.1.", mediaType: "application/json" } },
      },
      async (): Promise<Response> => {
        const { version } = JSON.parse(await readFile(join(packageRoot, "package.json"), "utf8"));
        return Response.json(describeRoutes(all, version));
      },
    ),
  );
  return all;
}
