import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import { packageRoot } from "../settings/package-root.ts";
import { type Command, EXIT, UsageError } from "./command.ts";

type Listed = { usage: string; about: string; load(): Promise<{ run: Command }> };

/** Each is loaded only when it is used, so that `ask` starts without the server's libraries. */
const COMMANDS: Record<string, Listed> = {
  serve: {
    usage: "[serve]",
    about: "Start the server. Settings come from the environment, .env and .env.local.",
    load: () => import("./serve.ts"),
  },
  ask: {
    usage: "ask [options] TEXT",
    about: `Stream an answer from a running server. Piped input is added to TEXT. Ctrl-C is Stop.
  --url URL      the server; else SAYWHEN_URL, else HOST and PORT
  --key KEY      an API key, when accounts are on; else SAYWHEN_API_KEY
  --chat ID      go on in this chat
  --file PATH    attach a file; give it once for each
  --model NAME   answer with this model
  --effort E     how much it thinks: off, low, medium or high
  --temperature T, --max-output-tokens N, --max-cost DOLLARS
                 like --effort, the chat remembers them; "default" clears one
  --timeout S    cancel the run after this many seconds
  --json         print the whole message, with its receipt, at the end`,
    load: () => import("./ask.ts"),
  },
  backup: {
    usage: "backup FILE",
    about: "Save the whole database in a new FILE, or with - to a pipe. The server may be running.",
    load: () => import("./backup.ts"),
  },
  restore: {
    usage: "restore FILE",
    about: "Load a backup into an empty database, embedded or PostgreSQL. With -, from a pipe.",
    load: () => import("./restore.ts"),
  },
  "reset-password": {
    usage: "reset-password [EMAIL]",
    about: "Give an account a new password, and print it. Without EMAIL, the first administrator's.",
    load: () => import("./reset-password.ts"),
  },
};

const HELP = `Saywhen: an AI chat app in which Stop means stop, and nothing is lost.

${Object.values(COMMANDS)
  .map(({ usage, about }) => `saywhen ${usage}\n${about.replace(/^/gm, "  ")}\n`)
  .join("\n")}
saywhen --help, saywhen --version

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 waiting for an answer, 4 cancelled, 130 stopped by Ctrl-C.`;

async function main(args: string[]): Promise<number> {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const [name = "serve", ...rest] = args;
  if (name === "help" || flags.includes("--help") || flags.includes("-h")) {
    console.log(HELP);
    return EXIT.done;
  }
  if (name === "--version" || name === "-v") {
    console.log(JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version);
    return EXIT.done;
  }
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new UsageError(`There is no command "${name}".`);
  return (await command.load()).run(rest);
}

function report(error: NodeJS.ErrnoException): number {
  const isUsage = error instanceof UsageError || String(error.code).startsWith("ERR_PARSE_ARGS");
  console.error(isUsage ? `${error.message}\nSee saywhen --help.` : messageOf(error));
  return isUsage ? EXIT.usage : EXIT.failed;
}

const code = await main(process.argv.slice(2)).catch(report);
// Exiting drops what a pipe has not taken yet.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(code);
