// Apart from the schemas, so that the page need not load those.

/** In characters. All memories are in every request, so together they stay near 2,500 tokens of English. */
export const MEMORY_SIZE = 10_000;
export const LONGEST_MEMORY = 500;
export const MOST_MEMORIES = 200;

export const MEMORY_TOOLS = ["remember", "forget", "search_chats"];
