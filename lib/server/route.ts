import type { z } from "zod";
import { Refusal } from "../protocol/errors.ts";
import type { User } from "../protocol/providers.ts";
import { CLIENT_LEFT, failureOf } from "./errors.ts";
import { check, limitedBody, parseJson, readText } from "./input.ts";
import { currentServices, type Services } from "./services.ts";

/** What a route accepts. The same value checks each request and describes the route in the OpenAPI document. */
export type RouteSpec = {
  summary: string;
  /** The default is `user`. */
  access?: "user" | "admin" | "public";
  params?: z.ZodType;
  query?: z.ZodType;
  /** JSON. An empty body is read as `{}`. */
  body?: z.ZodType;
  /** `body` is then a stream of bytes, which fails with a `Refusal` once it passes this limit. */
  rawBody?: "request" | "import";
  /** It does not count towards the rate limit. */
  unmetered?: boolean;
  /** For the document: what each status of success means. */
  replies?: Record<number, Reply>;
};

export type Reply = { description: string; mediaType?: string; schema?: z.ZodType };

type Checked<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

export type RouteInput<Spec extends RouteSpec> = {
  request: Request;
  services: Services;
  user: Spec["access"] extends "public" ? undefined : User;
  params: Checked<Spec["params"]>;
  query: Checked<Spec["query"]>;
  body: Spec["rawBody"] extends string ? ReadableStream<Uint8Array> : Checked<Spec["body"]>;
};

type NextContext = { params: Promise<unknown> };
export type Route = ((request: Request, context: NextContext) => Promise<Response>) & { spec: RouteSpec };

export async function signedInUser(services: Services, headers: Headers): Promise<User> {
  const user = await services.accounts.identify(headers);
  if (!user) throw new Refusal("signed-out", "Sign in, or send an API key as `Authorization: Bearer <key>`.");
  return user;
}

async function admit(spec: RouteSpec, request: Request, services: Services): Promise<User | undefined> {
  if (spec.access === "public") return undefined;
  const user = await signedInUser(services, request.headers);
  if (spec.access === "admin" && !user.admin) throw new Refusal("forbidden", "Only an administrator may do this.");
  if (!spec.unmetered) await services.countRequest(user.id);
  return user;
}

async function readBody(spec: RouteSpec, request: Request, { settings: { limits } }: Services): Promise<unknown> {
  if (spec.rawBody) return limitedBody(request, spec.rawBody === "import" ? limits.importBytes : limits.requestBytes);
  if (!spec.body) return undefined;
  const json = await readText(request, limits.requestBytes);
  return check(spec.body, parseJson(json.trim() || "{}", limits.jsonDepth), "body");
}

/** A Next.js route handler that checks who is asking and what they sent, and turns errors into replies. */
export function route<const Spec extends RouteSpec>(
  spec: Spec,
  handle: (input: RouteInput<Spec>) => Response | Promise<Response>,
): Route {
  async function handler(request: Request, context: NextContext): Promise<Response> {
    const services = currentServices();
    try {
      const user = await admit(spec, request, services);
      const params = spec.params && check(spec.params, await context.params, "path");
      const query = spec.query && check(spec.query, Object.fromEntries(new URL(request.url).searchParams), "query");
      const body = await readBody(spec, request, services);
      const response = await handle({ request, services, user, params, query, body } as RouteInput<Spec>);
      // Else the Back button shows a chat as it once was.
      if (response.ok && !response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
      return response;
    } catch (error) {
      if (request.signal.aborted) return new Response(null, { status: CLIENT_LEFT });
      const { body, status, headers } = failureOf(error, services.log);
      return Response.json(body, { status, headers });
    }
  }
  return Object.assign(handler, { spec });
}
