import type { DynamicToolUIPart } from "ai";
import type { ComponentType, ReactNode } from "react";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import type { OnDemand } from "@/lib/client/on-demand.ts";
import type { ReceiptCall } from "@/lib/protocol/receipt.ts";

/** The input is as the model wrote it, so a view must not count on any field. */
export type CallInput = Record<string, unknown>;

export type CallBodyProps = {
  session: Session;
  turn: Turn;
  input: CallInput;
  part: DynamicToolUIPart;
  call?: ReceiptCall;
};

/** How one tool's calls are shown. An approval always shows the tool's real name and its whole input. */
export type CallView = {
  icon: ReactNode;
  /** In a person's words: "Edit plan.md" until the call is `done`, and then "Edited plan.md". */
  title(input: CallInput, done: boolean, output?: unknown): string;
  /** For finished calls with this many different titles, folded into one line: "Read 3 files". */
  several?(count: number): string;
  /** Its card never folds with its neighbours. */
  standsAlone?: true;
  /** Its title names the file, and gains the lines that were added and removed. */
  writesOneFile?: true;
  /** Shown beside the title, as far as there is room. */
  detail?(input: CallInput): string;
  /** What the unfolded card shows in place of the raw input and result. Its code loads when a card first unfolds. */
  body?: OnDemand<{ default: ComponentType<CallBodyProps> }>;
  /** The whole card, while the model is still writing the call. */
  growing?: OnDemand<{ default: ComponentType<CallBodyProps> }>;
  /** What the card shows of a call that never started, without being unfolded. */
  unstarted?: OnDemand<{ default: ComponentType<CallBodyProps> }>;
  /** What an approval shows under the input, if that is not enough to judge by. */
  approval?: OnDemand<{ default: ComponentType<{ input: CallInput }> }>;
  /** What the card shows of a result without being unfolded. */
  result?: OnDemand<{ default: ComponentType<CallBodyProps> }>;
};

export const textIn = (value: unknown, otherwise = ""): string => (typeof value === "string" ? value : otherwise);
