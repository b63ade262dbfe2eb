// Apart from the schemas, so that the page need not load those.
export const MOST_DEVICES = 10;
