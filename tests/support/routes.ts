import { routesOf } from "../../lib/compose.ts";
import type { Route } from "../../lib/http/route.ts";

/** Stands for any service. Only the routes' definitions are read, and none is called. */
const unused = new Proxy({}, { get: (): unknown => unused });

export const routes: Route[] = routesOf(unused as Parameters<typeof routesOf>[0]);
