// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configuration files have variables of this form
import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readEntry } from "../../lib/tools/mcp/config-entry.ts";
import { entriesIn } from "../../lib/tools/mcp/config-text.ts";
import { describeTarget } from "../../lib/tools/mcp/secrets.ts";
import { decodeText } from "../../lib/util/text-encoding.ts";
import { temporaryFolder } from "./support.ts";

const ENTRY = '{ "command": "uvx", "args": ["café €"] }';
const PLAIN = `{\n  "mcpServers": {\n    "notes": ${ENTRY}\n  }\n}\n`;
const EXPECTED = [{ name: "notes", entry: expect.objectContaining(JSON.parse(ENTRY)) }];
const ENV = { TOKEN: "t0ken", API_KEY: "k3y", EMPTY: "" };
const read = (entry, folder = "/project") => readEntry({ name: "s", entry }, { env: ENV, folder });

test.each([
  ["Claude Desktop", `{ "globalShortcut": "", "mcpServers": { "notes": ${ENTRY} } }`],
  ["VS Code", `{ // mine\r\n "inputs": [], /* all */ "servers": { "notes": ${ENTRY}, },\r\n}`],
  ["VS Code's settings", `{ "editor.fontSize": 12, "mcp": { "servers": { "notes": ${ENTRY} } } }`],
  ["a bare list", `{ "notes": ${ENTRY} }`],
  ["one member", `"notes": ${ENTRY},`],
  ["an entry that has its name", ENTRY.replace("{", '{ "name": "notes",')],
  ["a code block", `\`\`\`json\n${PLAIN}\`\`\``],
  ["no-break spaces", PLAIN.replaceAll("  ", "\u00A0\u00A0")],
])("%s", (_, text) => {
  expect(entriesIn(text)).toEqual(EXPECTED);
});

test.each([
  ["UTF-8 with a BOM", Buffer.from(`\uFEFF${PLAIN}`)],
  ["UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\uFEFF${PLAIN}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(PLAIN.replace("€", "\x80"), "latin1")],
])("saved as %s", (_, bytes) => {
  expect(entriesIn(decodeText(bytes))).toEqual(EXPECTED);
});

test.each([
  ['{\n"a": {}\n"b": {} }', "Line 3 is not valid JSON: comma expected."],
  ['{ "a": { "command": "C:\\Program Files\\x" } }', "Write each backslash of a path twice."],
  ["{ “a”: {} }", "straight double quotes"],
  [ENTRY, "needs a name"],
  ['{ "mcpServer": { "a": { "command": "x" } } }', "No servers were found"],
  ['{ "mcpServers": [] }', "Expected {"],
])("%s is refused", (text, message) => {
  expect(() => entriesIn(text)).toThrow(message);
});

test("variables are filled in, in each app's spelling", () => {
  const args = ["${TOKEN}", "${env:TOKEN}", "${input:api-key}", "${EMPTY:-else}", "${workspaceFolder}${/}a", "~/b", 5];
  const { target } = read({ command: "x", args, env: { PORT: 80, GONE: null, TOKEN: "${TOKEN}" }, cwd: "sub" });
  expect(target).toEqual({
    kind: "stdio",
    command: "x",
    args: ["t0ken", "t0ken", "k3y", "else", "/project/a", `${homedir()}/b`, "5"],
    env: { PORT: "80", TOKEN: "t0ken" },
    cwd: "/project/sub",
  });
});

test("a whole command line, an envFile in UTF-16, and other apps' names for things", () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, ".env"), Buffer.from("\uFEFFA=1\r\nB='two'\r\n", "utf16le"));
  expect(read({ command: 'npx -y "a b"', envFile: ".env", alwaysAllow: ["t"], disabled: true }, folder)).toMatchObject({
    target: { command: "npx", args: ["-y", "a b"], env: { A: "1", B: "two" } },
    autoApprove: ["t"],
    disabled: true,
  });
  expect(read({ serverUrl: " https://me:pw@mcp.test/sse " }).target).toMatchObject({
    kind: "sse",
    url: "https://mcp.test/sse",
    headers: { authorization: `Basic ${btoa("me:pw")}` },
  });
});

test.each([
  [{}, 'Server "s": it needs a "command" or a "url".'],
  [{ command: "x", args: "-y" }, '"args": expected array'],
  [{ command: "x", env: { A: "${UNSET}" } }, "the variable UNSET is not set"],
  [{ url: "mcp.test" }, "must begin with http"],
  [{ url: "https://mcp.test", headers: { Key: "a\nb" } }, 'its header "Key"'],
])("the entry %j is refused", (entry, message) => {
  expect(() => read(entry)).toThrow(message);
});

test.each([
  [{ command: "npx", args: ["-y", "@scope/server", "postgres://me:pw@db"] }, "npx @scope/server"],
  [{ command: "server", args: ["--token", "abc"] }, "server"],
  [{ url: "https://mcp.test/s/abc?key=abc" }, "https://mcp.test"],
])("%j is shown without its secrets", (entry, shown) => {
  expect(describeTarget(read(entry))).toBe(shown);
});
