import { bringUpToDate } from "./up-to-date.mjs";

await bringUpToDate();
// In this process, so that signals reach the server and no wrapper stays behind.
// By its URL, or the type checker would follow it into dist/.
await import(new URL("../bin/saywhen.mjs", import.meta.url).href);
