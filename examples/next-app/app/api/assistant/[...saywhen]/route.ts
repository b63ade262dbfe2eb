import { createHandler, openAgent } from "saywhen";
import { z } from "zod";
import { currentUser } from "../../../auth";

const agent = await openAgent({
  dataDir: ".saywhen",
  system: ({ userId }) => `You are Acme's helpdesk, and are talking to ${userId}.`,
  builtIns: [],
  tools: {
    refund: {
      description: "Refunds an amount in dollars.",
      inputSchema: z.object({ amount: z.number().positive() }),
      needsApproval: ({ amount }) => amount > 100,
      execute: ({ amount }, { userId }) => `Refunded $${amount} to ${userId}.`,
    },
  },
});
const handler = createHandler(agent, { basePath: "/api/assistant", authenticate: currentUser });

export { handler as DELETE, handler as GET, handler as PATCH, handler as POST, handler as PUT };
