// Saywhen's routes in someone else's app.
import { routesOf } from "../compose.ts";
import { driverError } from "../db/errors.ts";
import { admission } from "../http/admission.ts";
import { type Handler, handlerOf } from "../http/handler.ts";
import type { Route } from "../http/route.ts";
import { readSettings } from "../settings/read-settings.ts";
import { onFirstUse } from "../util/on-first-use.ts";
import { type ClientOption, guardOptions } from "./client-options.ts";
import { insideOf } from "./open-agent.ts";
import type { Agent } from "./types.ts";
import { storedUserId } from "./users.ts";

type HostUser = { id: string } | null | undefined;

export type HandlerOptions = {
  /** Where the browser finds the handler. The default is `/api`. */
  basePath?: string;
  /** Who sent the request, or `null`, which is a 401. It is asked for every request but `/health`. */
  authenticate(request: Request): HostUser | PromiseLike<HostUser>;
  /**
   * The secret in a request that `authenticate` goes by, such as the session cookie's value. With it, whoever began
   * a run can stop it even while `authenticate` hangs or throws.
   */
  credential?(request: Request): string | null | undefined;
  /** What clients may choose for themselves. Any other option that configures the agent is a 403. */
  clientOptions?: readonly ClientOption[];
};

export function createHandler(agent: Agent, options: HandlerOptions): Handler {
  const { settings: given, own, parts, onTrouble } = insideOf(agent);
  if (typeof options?.authenticate !== "function") {
    throw new TypeError("createHandler needs `authenticate`, which says who sent a request.");
  }
  const { basePath = "/api", authenticate, credential, clientOptions = [] } = options;
  if (!/^(\/|$)/.test(basePath)) throw new TypeError(`basePath must begin with a slash, and is "${basePath}".`);
  const guard = guardOptions(clientOptions);
  // A host has many people, who need the same protection from each other as accounts do.
  const settings = { ...given, limits: readSettings({ ...given.env, SAYWHEN_AUTH: "on" }).limits };

  const isMounted = ({ spec }: Route): boolean =>
    spec.mounted ?? spec.mountedWith?.some((tool) => own.builtIns?.includes(tool)) ?? false;

  const handler = onFirstUse(async (): Promise<Handler> => {
    const opened = await parts();
    const routes = routesOf({ ...opened, agent: opened.agentWith({ ...own, settings }) });
    return handlerOf({
      routes: routes.filter(isMounted).map(guard),
      basePath: basePath.replace(/\/+$/, ""),
      settings,
      admission: admission({
        async identify(request) {
          const user = await authenticate(request);
          // An id that is missing must not come to mean the program's own chats.
          if (user && user.id === undefined) throw new TypeError("`authenticate` gave a user without an `id`.");
          return user ? { id: storedUserId(user.id), name: "", admin: false } : undefined;
        },
        secretIn: (request) => credential?.(request) ?? undefined,
        signInAdvice: "Sign in first.",
        requestsPerMinute: settings.limits.requestsPerMinute,
      }),
      // The client is told that the server's log says what went wrong, so it has to be somewhere.
      onError: (error) => (onTrouble ? onTrouble("serving a request", error) : console.error(driverError(error))),
    });
  });

  return async (request) => (await handler())(request);
}
