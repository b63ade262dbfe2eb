import type { Capability, CoreServices } from "../capability.ts";
import { ownerRoutes } from "./owner-routes.ts";
import { readerRoutes } from "./reader-routes.ts";

/** A link leads to the app's own page, so none of this is served in a host's app. */
export const sharingCapability = (services: CoreServices): Capability => ({
  routes: () => [...ownerRoutes(services), ...readerRoutes(services)],
});
