// Who is asking, and whether they have asked too often. HTTP and the WebSocket share it.

import { Refusal } from "../protocol/errors.ts";
import { PAGE_USER_HEADER } from "../protocol/headers.ts";
import type { User } from "../protocol/providers.ts";
import { requestCounter } from "./rate-limit.ts";
import type { RouteSpec } from "./route.ts";

export type Admit = (request: Request, needs?: Pick<RouteSpec, "access" | "unmetered">) => Promise<User>;

type Needs = {
  identify(request: Request): Promise<User | undefined>;
  /** What someone is told whom `identify` does not know. */
  signInAdvice: string;
  requestsPerMinute: number | undefined;
};

export function admission({ identify, signInAdvice, requestsPerMinute }: Needs): Admit {
  const countRequest = requestCounter(requestsPerMinute);
  return async (request, { access, unmetered } = {}) => {
    const user = await identify(request);
    if (!user) throw new Refusal("signed-out", signInAdvice);
    if ((request.headers.get(PAGE_USER_HEADER) ?? user.id) !== user.id)
      throw new Refusal("other-user", "Someone else has signed in since this page was loaded. Load it again.");
    if (access === "admin" && !user.admin) throw new Refusal("forbidden", "Only an administrator may do this.");
    if (!unmetered) await countRequest(user.id);
    return user;
  };
}
