// How a capability defines a route. `handler.ts` serves a list of them.
import type { z } from "zod";
import type { User } from "../protocol/providers.ts";

export const METHODS = ["DELETE", "GET", "PATCH", "POST", "PUT"] as const;
export type Method = (typeof METHODS)[number];

/** What a route accepts. The same value checks each request and describes the route in the OpenAPI document. */
export type RouteSpec = {
  summary: string;
  /** The default is `user`. */
  access?: "user" | "admin" | "public";
  /** It is also served in someone else's app, by `createHandler`. */
  mounted?: boolean;
  /** It is served there only if the agent's `builtIns` list one of these tools. */
  mountedWith?: string[];
  /** The chat options that a request sets, which a host has to allow. The default is the fields of its body. */
  setsOptions?(body: unknown): string[];
  params?: z.ZodType;
  query?: z.ZodType;
  /** JSON. An empty body is read as `{}`. */
  body?: z.ZodType;
  /** `body` is then a stream of bytes, which fails with a `Refusal` once it passes this limit. */
  rawBody?: "request" | "import";
  /** It does not count towards the rate limit. */
  unmetered?: boolean;
  /** For the document: what each status of success means. */
  replies: Record<number, Reply>;
};

export type Reply = { description: string; mediaType?: string; schema?: z.ZodType };

type Checked<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export type RouteInput<Spec extends RouteSpec> = {
  /** Its `signal` is aborted when the client goes away. */
  request: Request;
  /** What stands where the route's path has `/api`. It differs only in someone else's app. */
  basePath: string;
  /** Stands for the request's key or session. */
  credential: string | undefined;
  user: Spec["access"] extends "public" ? undefined : User;
  params: Checked<Spec["params"]>;
  query: Checked<Spec["query"]>;
  body: Spec["rawBody"] extends string ? ReadableStream<Uint8Array> : Checked<Spec["body"]>;
};

type AnyInput = Pick<RouteInput<RouteSpec>, "request" | "basePath" | "credential"> &
  Record<"params" | "query" | "body", unknown>;

export type Route = {
  method: Method;
  path: string;
  spec: RouteSpec;
  handle(input: AnyInput & { user?: User }): Response | Promise<Response>;
  whileUnverified?(input: AnyInput): void;
};

/**
 * `name` is a method and a path, such as `POST /api/chat/{id}/stop`. A last `{...name}` takes the rest of the path.
 * `handle` is called once the request has passed `spec`, and a `Refusal` that it throws becomes the reply.
 * `whileUnverified` is for what cannot wait. It is called first, if finding out who is asking is slow or fails.
 */
export function route<const Spec extends RouteSpec>(
  name: `${Method} /${string}`,
  spec: Spec,
  handle: (input: RouteInput<Spec>) => Response | Promise<Response>,
  whileUnverified?: (input: Omit<RouteInput<Spec>, "user">) => void,
): Route {
  const [method, path] = name.split(" ") as [Method, string];
  return { method, path, spec, handle, whileUnverified } as Route;
}

export const noContent = (): Response => new Response(null, { status: 204 });
