import { capabilitiesOf, routesOf } from "../../lib/compose.ts";
import type { Route } from "../../lib/http/route.ts";

/** Stands for any service. Only the routes' definitions are read, and none is called. */
const unused: never = new Proxy({}, { get: (): unknown => unused }) as never;

export const routes: Route[] = routesOf({ database: unused, agent: unused, capabilities: capabilitiesOf(unused) });
