import { install } from "./install.mjs";
import { exclusively } from "./lock.mjs";
import { runTool } from "./project.mjs";
import { bringUpToDate } from "./up-to-date.mjs";

await exclusively(install);
await runTool("@biomejs/biome", ["biome", "check"]);
await bringUpToDate();
await runTool("typescript", ["tsc", "--noEmit"]);
await runTool("vitest", ["vitest", "run"]);
await runTool("@playwright/test", ["playwright", "test"]);
