// Import `test` and `expect` from here. A worker's tests share one app, scripted model and MCP server, so each
// uses chats of its own. One that changes settings, or needs other ones, asks for `ownApp`.
//
//   test("…", async ({ page, model }) => {
//     const script = model.script(hang("Half an ans"));
//     await page.goto(`/chat/${script.tag}`);
//   });
//   test("…", async ({ page, model, ownApp }) => {
//     const app = await ownApp({ ...model.env, SAYWHEN_AUTH: "on" }); // without `model.env`, the demo model
//     await page.goto(app.url);
//   });
import { test as base } from "@playwright/test";
import type { Environment } from "../lib/settings/variables.ts";
import { findLightBrowser } from "../scripts/browser.mjs";
import { type App, startApp } from "../tests/support/app.ts";
import { type McpLab, openMcpLab } from "../tests/support/mcp-lab.ts";
import { startModelServer } from "../tests/support/model-server.ts";

type ForWorker = { model: Awaited<ReturnType<typeof startModelServer>>; lab: McpLab; app: App };
type ForTest = { ownApp(env?: Environment): Promise<App> };

// biome-ignore-start lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
export const test = base.extend<ForTest, ForWorker>({
  launchOptions: [
    ({ launchOptions }, use) => use({ ...launchOptions, executablePath: findLightBrowser() }),
    { scope: "worker" },
  ],
  model: [
    async ({}, use) => {
      const model = await startModelServer();
      await use(model);
      await model.close();
    },
    { scope: "worker" },
  ],
  lab: [
    async ({}, use) => {
      const lab = openMcpLab();
      await use(lab);
      lab.close();
    },
    { scope: "worker" },
  ],
  app: [
    async ({ model, lab }, use) => {
      const app = await startApp({ ...model.env, SAYWHEN_MCP_CONFIG: lab.configFile });
      await use(app);
      await app.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ app }, use) => use(app.url),
  async ownApp({}, use) {
    const apps: App[] = [];
    await use(async (env) => {
      const app = await startApp(env);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map((app) => app.close()));
  },
});
// biome-ignore-end lint/correctness/noEmptyPattern: as above

export { expect } from "@playwright/test";
