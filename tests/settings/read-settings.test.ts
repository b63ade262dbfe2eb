import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../lib/settings/package-root.ts";
import { readEnvironment } from "../../lib/settings/read-environment.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { unknownVariables, VARIABLES } from "../../lib/settings/variables.ts";

function folderWith(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), "saywhen-env-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

test("with nothing set it serves one person on loopback, without limits on them", () => {
  const settings = readSettings({ PORT: " " });
  expect(settings).toMatchObject({ port: 3000, host: "127.0.0.1", provider: undefined, auth: { enabled: false } });
  expect(settings.limits).toMatchObject({ runsPerUser: undefined, requestsPerMinute: undefined });
  expect(settings.allowedHosts).toEqual(["localhost", "127.0.0.1", "[::1]"]);
});

test.each([
  [{ HOST: "0.0.0.0" }, true],
  [{ HOST: "::" }, true],
  [{ HOST: "127.example.com" }, true],
  [{ SAYWHEN_ALLOWED_HOSTS: "localhost, chat.example.com" }, true],
  [{ SAYWHEN_AUTH: "ON" }, true],
  [{ HOST: "[::1]", SAYWHEN_ALLOWED_HOSTS: "chat.localhost" }, false],
  [{ HOST: "0.0.0.0", SAYWHEN_AUTH: "off" }, false],
])("%o: accounts are %s", (env, enabled) => {
  const { auth, limits } = readSettings(env);
  expect([auth.enabled, limits.runsPerUser]).toEqual([enabled, enabled ? 50 : undefined]);
});

test("a key alone means OpenAI, and a model alone means nothing", () => {
  expect(readSettings({ OPENAI_API_KEY: "sk-1" }).provider).toMatchObject({ baseUrl: "https://api.openai.com/v1" });
  expect(readSettings({ OPENAI_MODEL: "any" }).provider).toBeUndefined();
});

test("values work as people type them", () => {
  const settings = readSettings({
    PORT: '"8080"',
    OPENAI_API_KEY: " sk-1\r\n",
    SAYWHEN_DATA_DIR: "~/chats",
    SAYWHEN_ALLOWED_HOSTS: "https://Chat.Example.com:8443/, bücher.example,",
    SAYWHEN_MAX_REQUEST_SIZE: "1.5 MiB",
    SAYWHEN_MAX_MESSAGE_SIZE: "2000",
    SAYWHEN_MAX_RUNS_PER_USER: "Off",
    OTEL_EXPORTER_OTLP_ENDPOINT: "localhost:4318/",
  });
  expect(settings).toMatchObject({
    port: 8080,
    provider: { apiKey: "sk-1" },
    dataDir: join(homedir(), "chats"),
    listedHosts: ["chat.example.com", "xn--bcher-kva.example"],
    limits: { requestBytes: 1_572_864, messageBytes: 2000, runsPerUser: undefined },
    tracesUrl: "http://localhost:4318/v1/traces",
  });
});

test("every wrong value is named with what is expected, and no secret is repeated", () => {
  const read = () => readSettings({ PORT: "80a", SAYWHEN_SHELL: "maybe", DATABASE_URL: "mysql://me:hunter2@db/x" });
  expect(read).toThrow(
    /^PORT is "80a": expected a whole number.*\nDATABASE_URL is not valid.*\nSAYWHEN_SHELL .*on or off/,
  );
  expect(read).not.toThrow(/hunter2/);
});

test("a misspelt name is noticed", () => {
  expect(unknownVariables({ SAYWHEN_AUHT: "on", SAYWHEN_AUTH: "on", PATH: "/bin" })).toEqual(["SAYWHEN_AUHT"]);
});

test("the process wins over .env.local, which wins over .env", () => {
  vi.stubEnv("FIRST", "process");
  const folder = folderWith({ ".env": "FIRST=env\nSECOND=env\nTHIRD=env", ".env.local": "FIRST=local\nSECOND=local" });
  expect(readEnvironment(folder)).toMatchObject({ FIRST: "process", SECOND: "local", THIRD: "env" });
});

const FILE = 'ONE=1 # first\n# A comment\n\nexport TWO = "zwei ü"\n';

test.each([
  ["plain", Buffer.from(FILE)],
  ["a byte order mark and CRLF", Buffer.from(`\ufeff${FILE.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${FILE}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${FILE}`, "utf16le").swap16()],
  ["Latin-1", Buffer.from(FILE, "latin1")],
])("a .env file saved as %s", (_, bytes) => {
  expect(readEnvironment(folderWith({ ".env": bytes }))).toMatchObject({ ONE: "1", TWO: "zwei ü" });
});

test("the docs name every variable", () => {
  const page = readFileSync(join(packageRoot, "docs/settings.md"), "utf8");
  expect(Object.keys(VARIABLES).filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
