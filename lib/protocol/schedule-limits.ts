// Apart from the schemas, so that the page need not load those.
export const MOST_SCHEDULES = 100;
export const LONGEST_SCHEDULE_TEXT = 20_000;
export const FAILURES_TO_PAUSE = 3;
export const FIRINGS_KEPT = 30;
