import type { Capability, CoreServices } from "../capability.ts";
import { invitationRoutes } from "./invitation-routes.ts";
import { providerRoutes } from "./provider-routes.ts";
import { accountRoutes } from "./routes.ts";

export const accountsCapability = ({ settings, accounts, models, meter }: CoreServices): Capability => ({
  routes: (agent) => [
    ...accountRoutes(accounts, agent),
    ...invitationRoutes(accounts.invitations, settings),
    ...providerRoutes(accounts, models, meter),
  ],
});
