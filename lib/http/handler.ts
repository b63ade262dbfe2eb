// Makes one `Request → Response` function of a list of routes, for Saywhen's own app and for someone else's.
import { Refusal } from "../protocol/errors.ts";
import type { Settings } from "../settings/settings.ts";
import type { Admit } from "./admission.ts";
import { CLIENT_LEFT, failureOf } from "./errors.ts";
import { check, limitedBody, parseJson, readText } from "./input.ts";
import { refuseOtherOrigins } from "./origin.ts";
import type { Route, RouteSpec } from "./route.ts";
import { type Match, routerOf } from "./router.ts";

export type Handler = (request: Request) => Promise<Response>;

type Needs = {
  routes: Route[];
  settings: Pick<Settings, "limits" | "listedHosts">;
  admit: Admit;
  /** Told of an error that nobody foresaw. The client learns only that there was one. */
  onError(error: unknown): void;
};

async function readBody(spec: RouteSpec, request: Request, limits: Settings["limits"]): Promise<unknown> {
  if (spec.rawBody) return limitedBody(request, spec.rawBody === "import" ? limits.importBytes : limits.requestBytes);
  if (!spec.body) return undefined;
  const json = await readText(request, limits.requestBytes);
  return check(spec.body, parseJson(json.trim() || "{}", limits.jsonDepth), "body");
}

function otherMethods(request: Request, matches: Match[]): Response {
  if (matches.length === 0) throw new Refusal("not-found", "There is no such route.");
  const allow = [...new Set(matches.map(({ route }) => route.method))].sort().join(", ");
  return new Response(null, { status: request.method === "OPTIONS" ? 204 : 405, headers: { allow } });
}

export function handlerOf({ routes, settings, admit, onError }: Needs): Handler {
  const findRoutes = routerOf(routes);

  async function serve(request: Request): Promise<Response> {
    refuseOtherOrigins(request, settings.listedHosts);
    const url = new URL(request.url);
    const method = request.method === "HEAD" ? "GET" : request.method;
    const matches = findRoutes(url.pathname);
    const match = matches.find(({ route }) => route.method === method);
    if (!match) return otherMethods(request, matches);
    const { spec, handle } = match.route;
    const user = spec.access === "public" ? undefined : await admit(request, spec);
    const params = spec.params && check(spec.params, match.params, "path");
    const query = spec.query && check(spec.query, Object.fromEntries(url.searchParams), "query");
    const body = await readBody(spec, request, settings.limits);
    const response = await handle({ request, user, params, query, body });
    // Else the Back button shows a chat as it once was.
    if (response.ok && !response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
    if (request.method !== "HEAD") return response;
    await response.body?.cancel();
    return new Response(null, response);
  }

  return (request) =>
    serve(request).catch((error: unknown) => {
      if (request.signal.aborted) return new Response(null, { status: CLIENT_LEFT });
      const { body, status, headers } = failureOf(error, onError);
      return Response.json(body, { status, headers });
    });
}
