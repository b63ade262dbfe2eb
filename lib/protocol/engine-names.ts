// Apart from the schemas, so that the page can use it without loading zod.
import type { Engine } from "./web-search.ts";

export const ENGINE_NAMES: Record<Engine, string> = { searxng: "SearXNG", brave: "Brave Search", tavily: "Tavily" };
