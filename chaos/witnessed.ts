// What the users and the model know of a round, without asking the database.
import type { FileRef } from "../lib/protocol/files.ts";
import type { Receipt } from "../lib/protocol/receipt.ts";
import type { App } from "../tests/support/app.ts";
import type { ModelRequest } from "../tests/support/model-server.ts";
import type { Person } from "./people.ts";

export type Replica = {
  /** Also its API key, which tells the model whose request it has. */
  name: string;
  app: App;
  state: "awake" | "frozen" | "dead";
  /** For how long it has been answering, and how much of that with its database. `clocks.ts` moves them on. */
  awakeMs: number;
  workingMs: number;
  /** Its present process. `endedAt` is on the clock of `workingMs`. */
  life: { endedAt?: number };
};

/** One request, in the model's own books. Times are on the clock of its replica's `workingMs`. */
export type Served = {
  request: ModelRequest;
  /** A title or a firing has none. */
  run?: Witnessed;
  replica: Replica;
  life: Replica["life"];
  arrivedAt: number;
  closedAt?: number;
  /** How many tokens it had written after each piece. */
  output: { at: number; tokens: number }[];
  inputTokens: number;
  /** The count that it gave at its end. */
  reportedOutput?: number;
  /** The replica is known to have read it to its end. */
  wasRead?: boolean;
};

/** `files` are the chat's files after it. Without them it was refused, because one had been changed since. */
export type Undo = { runId: string; redo: boolean; files?: FileRef[] };

/** A run, or a sub-agent. Users deal only with the top one. */
export type Witnessed = {
  id: string;
  top: Witnessed;
  depth: number;
  children: Witnessed[];
  /** Whether the model's last step goes on until somebody ends it. */
  isEndless: boolean;
  /** A client was told of it. */
  exists: boolean;
  /** The answer as each stream and each reload showed it. */
  sightings: { text: string; receipt?: Receipt; inCalls?: Map<string, string> }[];
  acceptedSteers: string[];
  approvedCalls: Set<string>;
  /** The reply to Stop, which promises that the run is over. */
  stopReceipt?: Receipt;
  /** The replica whose stream the user closed, having asked for that to stop the run. */
  leftReplica?: Replica;
  /** What its person had left when it began, and whether that has been lowered to nothing since. */
  budget?: { tokens: number; isTakenAway: boolean };
  served: Served[];
  /** The label of each call that the model made to the MCP server. */
  labels: string[];
  /** By label: what the model has written of each file. */
  writes: Map<string, string>;
  /** Those that came between this run and the next. */
  undos: Undo[];
};

/** `tag` picks its script at the model. `served` has all of its requests, those of sub-agents and titles too. */
export type WitnessedChat = { id: string; person: Person; tag: string; runs: Witnessed[]; served: Served[] };

export type WitnessedSchedule = {
  /** Its message, which no other has. */
  text: string;
  person: Person;
  served: Served[];
  /** How often it should have fired. Absent if nobody was told that it had been made. */
  timesDue?: number;
  /** The chats that its firings made, which the audit finds. */
  chatIds: string[];
};

export function newRun(id: string, isEndless: boolean, parent?: Witnessed): Witnessed {
  const run: Witnessed = {
    id,
    get top() {
      return parent?.top ?? run;
    },
    depth: parent ? parent.depth + 1 : 0,
    children: [],
    isEndless,
    exists: false,
    sightings: [],
    acceptedSteers: [],
    approvedCalls: new Set(),
    served: [],
    labels: [],
    writes: new Map(),
    undos: [],
  };
  parent?.children.push(run);
  return run;
}

export const treeOf = (run: Witnessed): Witnessed[] => [run, ...run.children.flatMap(treeOf)];
