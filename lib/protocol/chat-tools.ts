import { z } from "zod";
import { Id } from "./ids.ts";

export const ToolsQuery = z.object({ chatId: Id.optional().describe("Absent: as in a new chat.") });

export const OfferedTool = z.object({
  name: z.string(),
  description: z.string(),
  server: z.string().optional().describe("The MCP server that it comes from."),
  asks: z.boolean().describe("Its calls may need approval."),
});
export type OfferedTool = z.infer<typeof OfferedTool>;

export const ToolList = z.object({
  tools: z.array(OfferedTool),
  servers: z
    .array(z.string())
    .describe("The MCP servers that are switched on in Settings, even those without tools now."),
});
export type ToolList = z.infer<typeof ToolList>;
