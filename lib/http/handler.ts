// Makes one `Request → Response` function of a list of routes, for Saywhen's own app and for someone else's.
import { isRefusal, Refusal } from "../protocol/errors.ts";
import type { Settings } from "../settings/settings.ts";
import { atMost } from "../util/at-most.ts";
import type { Admission } from "./admission.ts";
import { check } from "./check.ts";
import { CLIENT_LEFT, failureOf, inOpenAiShape, isOpenAiPath } from "./errors.ts";
import { limitedBody, parseJson, readText } from "./input.ts";
import { refuseOtherOrigins } from "./origin.ts";
import type { Route, RouteSpec } from "./route.ts";
import { type Match, routerOf } from "./router.ts";

export type Handler = (request: Request) => Promise<Response>;

/** A healthy database says who is asking well within this. */
const VERIFY_PATIENCE_MS = 50;

type Needs = {
  routes: Route[];
  settings: Pick<Settings, "limits" | "listedHosts">;
  admission: Admission;
  /** What stands where the routes' paths have `/api`. */
  basePath?: string;
  /** Told of an error that nobody foresaw. The client learns only that there was one. */
  onError(error: unknown): void;
};

async function readBody(spec: RouteSpec, request: Request, limits: Settings["limits"]): Promise<unknown> {
  if (spec.rawBody) return limitedBody(request, spec.rawBody === "import" ? limits.importBytes : limits.requestBytes);
  if (!spec.body) return undefined;
  const json = await readText(request, limits.requestBytes);
  return check(spec.body, parseJson(json.trim() || "{}", limits.jsonDepth), "The body");
}

function otherMethods(request: Request, matches: Match[]): Response {
  if (matches.length === 0) throw new Refusal("not-found", "There is no such route.");
  const allow = [...new Set(matches.map(({ route }) => route.method))].sort().join(", ");
  return new Response(null, { status: request.method === "OPTIONS" ? 204 : 405, headers: { allow } });
}

/** The path as the routes name it. A proxy, or the `basePath` of Next.js, may have taken off the start of `basePath`. */
function underApi(path: string, basePath: string): string {
  if (path.startsWith(`${basePath}/`)) return `/api${path.slice(basePath.length)}`;
  const rest = basePath.indexOf("/", 1);
  return rest < 0 ? "" : underApi(path, basePath.slice(rest));
}

/** Whether it is soon known who is asking, or that they are nobody. */
function isDecidedSoon(admitting: Promise<unknown>): Promise<boolean | undefined> {
  const decided = admitting.then(
    () => true,
    (error) => isRefusal(error, "signed-out"),
  );
  return atMost(VERIFY_PATIENCE_MS, decided);
}

export function handlerOf({ routes, settings, admission, basePath = "/api", onError }: Needs): Handler {
  const findRoutes = routerOf(routes);

  async function call({ route, params }: Match, request: Request, url: URL): Promise<Response> {
    const { spec, handle, whileUnverified } = route;
    const credential = spec.access === "public" ? undefined : admission.credentialOf(request);
    const admitting = spec.access === "public" ? undefined : admission.admit(request, spec);
    const isEarly = admitting && credential && whileUnverified && !(await isDecidedSoon(admitting));
    // Otherwise nothing that a stranger sent is read.
    if (!isEarly) await admitting;
    const input = {
      request,
      basePath,
      credential,
      params: spec.params && check(spec.params, params, "The path"),
      query: spec.query && check(spec.query, Object.fromEntries(url.searchParams), "The query"),
      body: await readBody(spec, request, settings.limits),
    };
    if (isEarly) whileUnverified(input);
    return handle({ ...input, user: await admitting });
  }

  async function serve(request: Request): Promise<Response> {
    refuseOtherOrigins(request, settings.listedHosts);
    const url = new URL(request.url);
    const method = request.method === "HEAD" ? "GET" : request.method;
    const matches = findRoutes(basePath === "/api" ? url.pathname : underApi(url.pathname, basePath));
    const match = matches.find(({ route }) => route.method === method);
    if (!match) return otherMethods(request, matches);
    const response = await call(match, request, url);
    // Else the Back button shows a chat as it once was.
    if (response.ok && !response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
    if (request.method !== "HEAD") return response;
    await response.body?.cancel();
    return new Response(null, response);
  }

  return (request) =>
    serve(request).catch((error: unknown) => {
      if (request.signal.aborted) return new Response(null, { status: CLIENT_LEFT });
      const failure = failureOf(error, onError);
      // A host's app may have put Saywhen's own routes under /v1.
      const isOpenAi = basePath === "/api" && isOpenAiPath(new URL(request.url).pathname);
      const { body, status, headers } = isOpenAi ? inOpenAiShape(failure) : failure;
      return Response.json(body, { status, headers });
    });
}
