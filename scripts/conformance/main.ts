// npm run conformance -- [scenario …]. Runs the MCP project's client scenarios against Saywhen. It needs Node 24.
import { fileURLToPath } from "node:url";
import spawn from "cross-spawn";

const SUITE = ["--yes", "@modelcontextprotocol/conformance@0.1.16"];
/** In these no person signs in, so Saywhen does not offer them. */
const WITHOUT_A_BROWSER = /client-credentials|cross-app-access/;
const CLIENT = `node --import tsx "${fileURLToPath(new URL("client.ts", import.meta.url))}"`;

function suite(...args: string[]): { passed: boolean; output: string } {
  const { status, stdout, stderr, error } = spawn.sync("npx", [...SUITE, ...args], { encoding: "utf8" });
  if (error) throw error;
  return { passed: status === 0, output: stdout + stderr };
}

function allScenarios(): string[] {
  const { output } = suite("list", "--client");
  const names = output.match(/(?<=^ +- )\S+/gm);
  if (!names) throw new Error(`The suite listed no scenarios:\n${output}`);
  return names;
}

if (Number.parseInt(process.versions.node, 10) < 24) throw new Error("The conformance suite needs Node 24 or later.");

const asked = process.argv.slice(2);
for (const scenario of asked.length > 0 ? asked : allScenarios()) {
  if (WITHOUT_A_BROWSER.test(scenario)) {
    console.log(`skipped  ${scenario}`);
    continue;
  }
  const { passed, output } = suite("client", "--command", CLIENT, "--scenario", scenario, "--timeout", "90000");
  console.log(`${passed ? "passed " : "FAILED "}  ${scenario}  ${/Passed: .*/.exec(output)?.[0] ?? ""}`);
  if (passed) continue;
  console.log(output);
  process.exitCode = 1;
}
