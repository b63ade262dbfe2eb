import { bringUpToDate } from "./up-to-date.mjs";

await bringUpToDate();
