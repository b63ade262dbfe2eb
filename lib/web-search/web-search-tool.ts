import { z } from "zod";
import { defineTool } from "../tools/define-tool.ts";
import type { RunnableTool } from "../tools/tool.ts";
import type { ChosenEngine } from "./chosen-engine.ts";

export const webSearchTool = (engine: ChosenEngine): RunnableTool =>
  defineTool({
    name: "web_search",
    description: "Search the web. Gives each page's address and an excerpt. To read one, fetch its address unchanged.",
    // Brave and Tavily refuse a longer one.
    input: z.object({ query: z.string().trim().min(1).max(400) }),
    readOnly: true,
    async execute({ query }, { signal, cite }) {
      const found = await engine.search(query, signal);
      cite(found);
      return found.length > 0
        ? found.map(({ title, url, passage }) => ({ title, url, text: passage }))
        : "Nothing was found.";
    },
  });
