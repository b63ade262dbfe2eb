// In someone else's app the agent is the host's to configure, and not its clients'.
import type { Route } from "../http/route.ts";
import { ChatOptions, CLIENTS_OWN_OPTIONS } from "../protocol/chat-options.ts";
import { Refusal } from "../protocol/errors.ts";

export type ClientOption = keyof ChatOptions | "alwaysAllow" | "projectId";

const OPTIONS: ClientOption[] = [...ChatOptions.keyof().options, "alwaysAllow", "projectId"];

/** The function that it returns makes a route refuse the options that are not `allowed`. */
export function guardOptions(allowed: readonly ClientOption[]): (route: Route) => Route {
  const unknown = allowed.find((name) => !OPTIONS.includes(name));
  if (unknown) throw new TypeError(`"${unknown}" is no option of a chat. They are ${OPTIONS.join(", ")}.`);
  const guarded = OPTIONS.filter((name) => ![...allowed, ...CLIENTS_OWN_OPTIONS].includes(name));

  return (route) => ({
    ...route,
    handle(input) {
      const set = route.spec.setsOptions?.(input.body) ?? Object.keys(input.body ?? {});
      const field = guarded.find((name) => set.includes(name));
      if (field)
        throw new Refusal("forbidden", `This app does not let its clients set "${field}".`, { facts: { field } });
      return route.handle(input);
    },
  });
}
