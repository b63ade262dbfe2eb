import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../support/app.ts";
import { ended, newLab } from "./support.ts";

test("an MCP server is added, started, switched off and removed over HTTP, whatever its name", async () => {
  const lab = newLab({ tools: ["write"] });
  const app = await startApp();
  onTestFinished(() => app.close());
  const name = "io.example/My lab? 100%25";
  const path = `/api/mcp/${encodeURIComponent(name)}`;
  const json = JSON.stringify({ [name]: lab.entry });
  const servers = async (...request) => (await app.request(...request)).json.servers;

  const added = await app.request("POST", "/api/mcp", { json });
  expect(added.json).toMatchObject({ servers: [{ name, source: "settings" }], problems: [] });
  expect(added.text).not.toContain(lab.entry.env.MCP_LAB_RECORD);
  expect((await app.request("POST", "/api/mcp", { json })).status).toBe(409);
  expect((await app.request("POST", "/api/mcp", { json: "{" })).json.error.message).toMatch(/^Line 1/);

  expect((await app.request("POST", `${path}/start`)).status).toBe(200);
  await expect.poll(() => servers("GET", "/api/mcp")).toMatchObject([{ state: "ready", tools: [{ name: "write" }] }]);
  expect(await servers("PATCH", path, { enabled: false })).toMatchObject([{ state: "off" }]);
  await ended((await lab.saw("booted")).pid);
  expect(await servers("DELETE", path)).toEqual([]);
  expect((await app.request("DELETE", path)).status).toBe(404);
});
