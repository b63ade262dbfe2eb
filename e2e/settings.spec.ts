import { openMcpLab } from "../tests/support/mcp-lab.ts";
import { say, startModelServer } from "../tests/support/model-server.ts";
import { chooseFromUserMenu } from "./chat-page.ts";
import { expect, test } from "./fixtures.ts";
import { expectUsable, pickFromMenu } from "./settings-checks.ts";

const KEY = "sk-typed-into-the-page";

test("a newcomer connects a model, and chats with it under their instructions", async ({ page, ownApp }) => {
  const model = await startModelServer({ key: KEY, models: [{ id: "main", context_length: 8192 }, { id: "spare" }] });
  const other = await startModelServer();
  try {
    const app = await ownApp();
    const dialog = page.getByRole("dialog");
    await page.goto(`${app.url}/settings`);
    await expect(page.getByText("No model is connected yet")).toBeVisible();
    await expectUsable(page);

    await page.getByRole("button", { name: /^Ollama/ }).click();
    await expect(dialog.getByLabel("Address")).toHaveValue(/11434/);
    await dialog.getByLabel("Address").fill(model.url);
    await dialog.getByLabel("API key").fill("sk-mistyped");
    await page.keyboard.press("Enter");
    await expect(dialog.getByRole("alert")).toContainText("Invalid API key");
    await expect(dialog.getByRole("button", { name: "Save anyway" })).toBeVisible();
    await expectUsable(page);

    await dialog.getByLabel("API key").fill(KEY);
    await dialog.getByLabel("Kind").selectOption("vLLM");
    await dialog.getByLabel("Kind").selectOption("Ollama");
    await expect(dialog.getByLabel("API key")).toHaveValue(KEY);
    await dialog.getByRole("button", { name: "Test" }).click();
    await expect(dialog.getByText("It works: main answered, and the server lists 2 models.")).toBeVisible();
    await dialog.getByRole("button", { name: "Save", exact: true }).click();

    await page.getByRole("group", { name: "Ollama" }).getByText("2 models").click();
    await expect(page.getByLabel("Context window of main")).toHaveAttribute("placeholder", "8,192");
    await page.getByLabel("Context window of spare").fill("32k");
    await page.keyboard.press("Enter");
    await expect(page.getByLabel("Context window of spare")).toHaveValue("32,000");
    await page.getByLabel("Model for new chats").selectOption("spare");
    await expect.poll(async () => (await app.request("GET", "/api/models")).json.default.model).toBe("spare");
    await expectUsable(page);

    await pickFromMenu(page, "Ollama", "Edit");
    await expect(dialog.getByLabel("API key")).toHaveValue("");
    await dialog.getByLabel("Address").fill(`${model.url}/moved`);
    await dialog.getByRole("button", { name: "Test" }).click();
    await expect(dialog.getByRole("alert")).toContainText("enter the key again");
    await expect(dialog.getByRole("button", { name: "Save anyway" })).toBeHidden();
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "General" }).click();
    await page.getByLabel("Instructions for all chats").fill("Answer in Welsh.");
    await page.getByRole("switch", { name: "Keep running when I leave" }).click();
    await expect
      .poll(async () => (await app.request("GET", "/api/me")).json.preferences)
      .toMatchObject({ instructions: "Answer in Welsh.", onDisconnect: "continue" });
    await expectUsable(page);

    const script = model.script(say("Bore da."));
    await page.getByRole("link", { name: "New chat" }).click();
    await page.getByRole("textbox", { name: "Message" }).fill(script.tag);
    await page.getByRole("button", { name: "Send" }).click();
    await expect(page.getByRole("log")).toContainText("Bore da.");
    expect(script.requests[0]!.body.model).toBe("spare");
    expect(JSON.stringify(script.requests[0]!.body.messages[0])).toContain("Answer in Welsh.");

    for (const path of ["/api/providers", "/api/models", "/api/me", "/settings/models"]) {
      expect((await app.request("GET", path)).text).not.toContain(KEY);
    }
    expect(app.output).not.toContain(KEY);

    await chooseFromUserMenu(page, "Settings");
    await pickFromMenu(page, "Ollama", "Edit");
    await dialog.getByLabel("Address").fill(other.url);
    await dialog.getByLabel("API key").fill(KEY);
    await expect(dialog.getByRole("switch", { name: "Send its chats to the new address" })).not.toBeChecked();
    await expectUsable(page);
    await dialog.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("Its provider is no longer connected")).toBeVisible();
    await expectUsable(page);

    await pickFromMenu(page, "Ollama", "Remove");
    await dialog.getByRole("button", { name: "Remove" }).click();
    await expect(page.getByText("No model is connected yet")).toBeVisible();
  } finally {
    await Promise.all([model.close(), other.close()]);
  }
});

test("the environment's provider is fixed, and can be tested", async ({ page }) => {
  await page.goto("/settings");
  const row = page.getByRole("group").filter({ hasText: "Set when Saywhen starts" });
  await row.getByRole("button", { name: "Test" }).click();
  await expect(row.getByText("It works")).toBeVisible();
  await expect(row.getByRole("button", { name: /More for/ })).toHaveCount(0);
});

test("MCP servers are added by pasting JSON, show their tools or error, and can be switched off", async ({ page }) => {
  const lab = openMcpLab({ tools: ["write", "publish"] });
  const dialog = page.getByRole("dialog");
  const notes = page.getByRole("group", { name: "notes" });
  const broken = page.getByRole("group", { name: "broken" });
  try {
    await page.goto("/settings/tools");
    await expect(page.getByRole("group", { name: "lab" })).toContainText("from the configuration file");
    await page.getByRole("button", { name: "Add a server" }).click();
    await dialog.getByLabel("JSON").fill("{ not json");
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(dialog.getByRole("alert")).toBeVisible();

    const dies = { command: process.execPath, args: ["-e", "console.error('No ' + 'licence'); process.exit(1)"] };
    await dialog.getByLabel("JSON").fill(JSON.stringify({ mcpServers: { notes: lab.entry, broken: dies } }));
    await dialog.getByRole("button", { name: "Add" }).click();
    await expect(broken.getByRole("alert")).toContainText("No licence");
    await notes.getByText("2 tools").click();
    await expect(notes.getByRole("listitem")).toHaveText([/write.*Runs without asking/, /publish/]);
    await expectUsable(page);

    await notes.getByRole("switch", { name: "publish" }).click();
    await expect(notes).toContainText("2 tools, 1 off");
    await pickFromMenu(page, "notes", "Edit");
    const shown = await dialog.getByLabel("JSON").inputValue();
    expect(shown).not.toContain(lab.entry.env.MCP_LAB_RECORD);
    await dialog.getByLabel("JSON").fill(shown.replace('"write"', '"publish"'));
    await dialog.getByRole("button", { name: "Save" }).click();
    await expect(notes.locator("li").last()).toContainText("Runs without asking");

    await notes.getByRole("switch", { name: "Use notes" }).press("Space");
    await expect(notes.getByRole("status")).toHaveText("Off");
    for (const name of ["notes", "broken"]) {
      await pickFromMenu(page, name, "Remove");
      await dialog.getByRole("button", { name: "Remove" }).click();
      await expect(page.getByRole("group", { name })).toHaveCount(0);
    }
  } finally {
    lab.close();
  }
});

test("offline, a change says that it was not saved, and what was typed stays", async ({ page, context }) => {
  await page.goto("/settings/general");
  const keepRunning = page.getByRole("switch", { name: "Keep running when I leave" });
  await expect(keepRunning).not.toBeChecked();
  await context.setOffline(true);
  await keepRunning.click();
  await expect(page.getByText("can't be reached").first()).toBeVisible();
  await expect(keepRunning).not.toBeChecked();

  const instructions = page.getByLabel("Instructions for all chats");
  await instructions.fill("Be brief.");
  await instructions.blur();
  await expect(instructions).toHaveAccessibleDescription(/can't be reached/);
  await expect(instructions).toHaveValue("Be brief.");

  await page.getByRole("main").getByRole("button", { name: "Dark theme" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});
