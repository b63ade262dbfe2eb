// Who is asking, and whether they have asked too often. HTTP and the WebSocket share it.
import { hash } from "node:crypto";
import { Refusal } from "../protocol/errors.ts";
import { PAGE_USER_HEADER } from "../protocol/headers.ts";
import type { User } from "../protocol/providers.ts";
import { requestCounter } from "./rate-limit.ts";
import type { RouteSpec } from "./route.ts";

export type Admission = {
  admit(request: Request, needs?: Pick<RouteSpec, "access" | "unmetered">): Promise<User>;
  /** The same for requests that carry the same key or session. It waits for nothing, and proves nothing by itself. */
  credentialOf(request: Request): string | undefined;
};

type Needs = {
  identify(request: Request): Promise<User | undefined>;
  /** The key or the session's token that `identify` goes by. */
  secretIn(request: Request): string | undefined;
  /** What someone is told whom `identify` does not know. */
  signInAdvice: string;
  requestsPerMinute: number | undefined;
};

export function admission({ identify, secretIn, signInAdvice, requestsPerMinute }: Needs): Admission {
  const countRequest = requestCounter(requestsPerMinute);
  return {
    async admit(request, { access, unmetered } = {}) {
      const user = await identify(request);
      if (!user) throw new Refusal("signed-out", signInAdvice);
      if ((request.headers.get(PAGE_USER_HEADER) ?? user.id) !== user.id)
        throw new Refusal("other-user", "Someone else has signed in since this page was loaded. Load it again.");
      if (access === "admin" && !user.admin) throw new Refusal("forbidden", "Only an administrator may do this.");
      if (!unmetered) await countRequest(user.id);
      return user;
    },
    credentialOf(request) {
      const secret = secretIn(request);
      return secret ? hash("sha256", secret) : undefined;
    },
  };
}
