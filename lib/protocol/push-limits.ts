// Apart from the schemas, so that the page need not load those.
export const MOST_DEVICES = 10;

/** How long a page has to call a push off. It asks about a running chat every 1.5 seconds. */
export const GRACE_MS = 5000;
