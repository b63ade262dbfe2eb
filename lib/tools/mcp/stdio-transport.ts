// The client's own stdio transport ends only the first process, which leaves the server behind an `npx` running.
import { existsSync } from "node:fs";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/client";
import { type ProcessTree, startTree } from "../processes/process-tree.ts";
import type { StdioTarget } from "./config-entry.ts";
import type { Link, MessageFilter } from "./link.ts";

const MESSAGE_MEGABYTES = 64;
const GRACE_MS = 500;
const STDERR_CHARACTERS = 1500;

function whyNotStarted(error: NodeJS.ErrnoException, { command, cwd }: StdioTarget): string {
  if (cwd && !existsSync(cwd)) return `Its folder ${cwd} does not exist.`;
  if (error.code === "ENOENT") return `The program "${command}" was not found. Install it, or give its full path.`;
  return `The program "${command}" could not be started (${error.code ?? error.message}).`;
}

export function stdioTransport(target: StdioTarget, filter: MessageFilter): Link {
  const buffer = new ReadBuffer({ maxBufferSize: MESSAGE_MEGABYTES * 2 ** 20 });
  let tree: ProcessTree | undefined;
  let closing: Promise<void> | undefined;

  function fail(fault: string): void {
    if (!closing) link.fault = fault;
    void link.close();
  }

  function receive(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      fail(`It sent a message of more than ${MESSAGE_MEGABYTES} MB.`);
    }
    while (!closing) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        link.onmessage?.(filter(message));
      } catch {
        // Many servers log to standard output.
      }
    }
  }

  const link: Link = {
    async start() {
      let stderr = "";
      tree = startTree(target.command, target.args, { env: target.env, cwd: target.cwd });
      tree.child.stdout.on("data", receive);
      tree.child.stderr.setEncoding("utf8").on("data", (text: string) => {
        stderr = (stderr + text).slice(-STDERR_CHARACTERS);
      });
      tree.exited.then(
        ({ code, signal }) =>
          fail(`It ${signal ? `was ended by ${signal}` : `exited with code ${code}`}.\n${stderr}`.trim()),
        (error) => fail(whyNotStarted(error, target)),
      );
    },
    async send(message) {
      if (!tree || closing) throw new Error("The connection is closed.");
      tree.child.stdin.write(serializeMessage(message));
    },
    close() {
      if (!closing) {
        closing = tree?.end(GRACE_MS) ?? Promise.resolve();
        link.onclose?.();
      }
      return closing;
    },
  };
  return link;
}
