// The points at which a capability joins the loop. The core imports none: `lib/compose.ts` hands them in.
import type { JSONObject } from "@ai-sdk/provider";
import type { Given, Note } from "../log/events.ts";
import type { Run } from "../log/run.ts";
import type { ChatOptions } from "../protocol/chat-options.ts";
import type { Profile } from "../protocol/providers.ts";
import type { Tool } from "../tools/tool.ts";

/** The run that an extension is asked about. */
export type Turn = {
  chatId: string;
  userId: string;
  profile: Profile;
  /** As they were when the attempt began. */
  options: ChatOptions;
  /** The project that the chat is in. Only in `prepareContext`. */
  projectId?: string | null;
  /** The runs before it on its branch. */
  earlier: Run[];
  /** The run so far, with its sub-agents. Absent in `prepareContext`. */
  run?: Run;
  /** 1 if it is a sub-agent of that run that is asked about, and 2 if it is one of a sub-agent. */
  depth: number;
  signal?: AbortSignal;
};

/** The paragraphs of a step's system text, and its tools. `given` says what they hold, for Details. */
export type Offer = { system: string[]; tools: Tool[]; given?: Given };

/** What a run has changed beside its files. `apply` is also called if that is so already. */
export type Undoable = { what: string; apply(owner: Pick<Turn, "chatId" | "userId">, redo: boolean): Promise<void> };

/** `ask`: a person must approve the call. */
export type Verdict = "run" | "ask";

/** They are asked in order, and each gets what the one before gave. One that throws fails the run. */
export interface Extension {
  /** Once, before a message is stored. The notes are stored with it, so later requests begin as this one does. */
  prepareContext?(turn: Turn, timeZone: string | undefined): Note[] | Promise<Note[]>;
  /**
   * Before each request to the model, and before its calls run. Only `given` and the tools' names are stored. For a
   * run's first step, this and `retell` are asked while the run is being stored, which may yet be refused.
   */
  beforeStep?(turn: Turn, offer: Offer): Offer | Promise<Offer>;
  /** When the model has written a call, and again just before the call starts, unless a person has approved it. */
  beforeCall?(turn: Turn, call: { tool: Tool; input: JSONObject }, verdict: Verdict): Verdict | Promise<Verdict>;
  /** Just before a call starts, even an approved one. It gives the end of "The call did not run, because …". */
  refuseCall?(turn: Turn, tool: Tool): Promise<string | undefined>;
  /** The branch as a step or a summary is to read it: for what must not be stored, or no longer be sent. */
  retell?(turn: Turn, branch: Run[], reader: "step" | "summary"): Promise<Run[]>;
  /** When a person undoes or redoes a run. */
  undoable?(run: Run): Undoable | undefined;
}
