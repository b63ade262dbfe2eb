import { z } from "zod";
import { Id } from "./ids.ts";

export const IdPath = z.object({ id: Id });
export const ChatPath = z.object({ id: Id.describe("The chat.") });
export const RunPath = ChatPath.extend({ runId: Id });
export const CallPath = RunPath.extend({ callId: Id });
export const McpPath = z.object({ name: z.string().describe("The server.") });
