import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { z } from "zod";
import { withDeadline } from "../../util/deadline.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { defineTool } from "../define-tool.ts";

const MINUTES = 10;
/** Leaves time for SIGKILL inside the half second that a cancelled tool is given. */
const GRACE_MS = 200;
const KEPT_AT_EACH_END = 20_000;

/** Streams output, and keeps its start and its end for the model. */
function collectOutput(print: (text: string) => void): { add(text: string): void; text(): string } {
  let head = "";
  let tail = "";
  let length = 0;
  return {
    add(text) {
      print(text);
      const room = KEPT_AT_EACH_END - head.length;
      head += text.slice(0, room);
      tail = (tail + text.slice(room)).slice(-KEPT_AT_EACH_END);
      length += text.length;
    },
    text() {
      const missing = length - head.length - tail.length;
      return (
        missing > 0 ? `${head}\n[${missing} characters are left out here.]\n${tail}` : head + tail
      ).toWellFormed();
    },
  };
}

export const shell = defineTool({
  name: "shell",
  description:
    `Run a shell command on the server (${process.platform}), for up to ${MINUTES} minutes. It starts in the home ` +
    "folder, gets no input, and cannot see this chat's files. Whatever it leaves running is ended with it.",
  input: z.object({ command: z.string().min(1) }),
  needsApproval: true,
  async execute({ command }, { signal, print }) {
    const { startTree } = await import("../processes/process-tree.ts");
    const output = collectOutput(print);
    const deadline = { ms: MINUTES * 60_000, message: `The command was ended after ${MINUTES} minutes.` };
    const ending = await withDeadline(signal, deadline, async (limited) => {
      const cwd = existsSync(homedir()) ? homedir() : tmpdir();
      const tree = startTree(command, [], { cwd, shell: existsSync("/bin/bash") ? "/bin/bash" : true });
      tree.child.stdin.end();
      for (const stream of [tree.child.stdout, tree.child.stderr]) stream.setEncoding("utf8").on("data", output.add);
      return unlessAborted(tree.exited, limited).finally(() => tree.end(GRACE_MS));
    }).catch((error: Error) => {
      throw signal.aborted ? error : new Error(`${output.text()}\n${error.message}`.trim());
    });
    if (ending.code === 0) return output.text() || "The command succeeded and printed nothing.";
    return `${output.text()}\n[${ending.signal ? `Ended by ${ending.signal}` : `Exit code ${ending.code}`}]`.trim();
  },
});
