// What the loop knows of tools.
import type { JSONObject, JSONSchema7, JSONValue } from "@ai-sdk/provider";
import type { ChatFiles, FileRef } from "../protocol/files.ts";
import type { Progress } from "../protocol/messages.ts";
import type { Question } from "../protocol/receipt.ts";
import type { Finding } from "../protocol/sources.ts";

/** Which call this is, and whose. */
export type CallIdentity = Pick<ToolContext, "signal" | "callId" | "chatId" | "runId" | "userId">;

export interface ToolContext {
  /** Aborted when the run is cancelled. The tool then has half a second to clean up before it is left behind. */
  signal: AbortSignal;
  callId: string;
  chatId: string;
  runId: string;
  userId: string;
  files: ChatFiles;
  /** The window of the model that made the call, if it is known. */
  contextTokens?: number;
  /**
   * Blocks the run until a person answers. Resolves with their answer, or `undefined` if they decline.
   * Rejects with the signal's reason when the run is cancelled.
   */
  ask(question: Question): Promise<JSONValue | undefined>;
  /** Streams output into the call's card. It is kept if the call is interrupted; otherwise the result replaces it. */
  print(text: string): void;
  progress(progress: Progress): void;
  /**
   * Reports what the call found. If it succeeds, these become numbered sources that the model can cite. If its result
   * is a list, the model reads their passages in its place, and then the list's strings, as notes from the tool.
   * Any other result is read as the text of the sources.
   */
  cite(findings: Finding[]): void;
}

/** `files` are shown on the call's card, and the images among them go to the model. */
export type ToolResult = { output: JSONValue; files?: FileRef[] };

type ToolBase = {
  name: string;
  description: string;
  /** Added to the system text while the tool is offered. Tools that belong together share one text, which is added once. */
  instructions?: string;
  /** How often another tool has taken this name, as when an MCP server is replaced. A call runs only on its own revision. */
  revision?: number;
  /** The MCP server that it comes from. */
  server?: string;
  inputSchema: JSONSchema7;
  /** It changes nothing, so it may run beside its neighbours, and ahead of a call that waits for a person. */
  readOnly: boolean;
  /** It changes nothing outside Saywhen, so Undo leaves nothing of it behind. */
  contained?: boolean;
  /** Its input is a draft: shown and stored while the model writes it, and kept if the run ends there. */
  showsDraft?: boolean;
  /** What is wrong with this input, if anything. */
  check(input: JSONObject): string | undefined;
};

/** With a `reason`, approval is needed, and the person is told why. */
export type ApprovalNeed = boolean | { reason: string };

export type RunnableTool = ToolBase & {
  /** A function is asked when the model has written the call, and again before the call starts unapproved. */
  needsApproval: boolean | ((input: JSONObject, call: CallIdentity) => ApprovalNeed | PromiseLike<ApprovalNeed>);
  /** It only reads the address in its input's `url`. */
  readsAddress?: true;
  /** What it throws goes to the model as the call's error. */
  execute(input: JSONObject, context: ToolContext): Promise<ToolResult>;
};

/** A tool whose result is a person's answer. It waits without a process. */
export type AskingTool = ToolBase & { question(input: JSONObject): Question };

/** A tool whose call is a sub-agent, which reads only this task. `mostPerRun` counts those at every depth. */
export type DelegatingTool = ToolBase & { task(input: JSONObject): string; mostPerRun: number };

export type Tool = RunnableTool | AskingTool | DelegatingTool;

export type ToolRequest = {
  signal: AbortSignal;
  /** An MCP server that takes OAuth offers its tools to each person who has connected it. */
  userId: string;
  /** Only an administrator is offered the shell. */
  admin: boolean;
  /** The demo model has two harmless tools of its own. */
  demo: boolean;
  /** Tools whose calls are about to run, perhaps approved before a restart. A slow server is waited for until they are there. */
  needed?: string[];
  /** Called if the answer has to wait for MCP servers to start. */
  onWait?(): void;
};

export interface ToolSource {
  /** Starts MCP servers on first need. It rejects only when aborted, and then at once. */
  list(request: ToolRequest): Promise<Tool[]>;
  /** Whether this built-in tool is among them, which is known without starting anything. */
  hasBuiltIn(name: string): boolean;
  /** Whether the tool that a call was made for has since been removed, or has lost its name to another. */
  isReplaced(tool: string, revision?: number): Promise<boolean>;
}
