import { bringUpToDate } from "./up-to-date.mjs";

await bringUpToDate();
// In this process, so that signals reach the server and no wrapper stays behind.
await import("../bin/saywhen.mjs");
