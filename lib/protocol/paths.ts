import { z } from "zod";
import { Id } from "./requests.ts";

export const ChatPath = z.object({ id: Id.describe("The chat.") });
export const RunPath = ChatPath.extend({ runId: Id });
