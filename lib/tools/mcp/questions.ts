// Works out which chat a server's question is for. The protocol does not say, and one server works for them all.
import type { JSONObject, JSONSchema7, JSONValue } from "@ai-sdk/provider";
import type { ElicitResult } from "@modelcontextprotocol/client";
import type { Question } from "../../protocol/receipt.ts";
import { atMost } from "../../util/at-most.ts";
import type { ToolContext } from "../tool.ts";
import type { Timing } from "./start-up.ts";

export type CallOrigin = { tool: string } & Pick<ToolContext, "chatId" | "ask">;

/** What one server's tools have been seen to do. A tool that has not run yet is absent. */
export type Habits = Map<string, "asks" | "may-ask" | "quiet">;

type Call = CallOrigin & { startedAt: number; abandonedAt?: number; missedQuestion: boolean };

export type Ticket = {
  /** The call has its result. Says whether a question was turned away that may have been this call's. */
  finish(): { missedQuestion: boolean };
  /** It was cancelled or broke off, so the server may still be at work on it. */
  abandon(): void;
};

export type QuestionDesk = {
  /** A wait, if another chat has just made this tool's first call. A tool that asks mostly does so at once. */
  headStart(tool: string, chatId: string): Promise<void> | undefined;
  /** A tool that is known to ask does not join another chat's calls. */
  hasRoomFor(tool: string, chatId: string): boolean;
  enter(origin: CallOrigin): Ticket;
  answer(question: Question, withdrawn: AbortSignal): Promise<ElicitResult>;
};

/** A server that ignores a cancellation can still ask on behalf of that call. */
const ABANDONED_CALL_LINGERS_MS = 5 * 60_000;

const isLive = (call: Call): boolean => call.abandonedAt === undefined;

/** A field that the answer does not mention takes its default. One that is `null` was cleared, and is not sent. */
function formContent({ schema }: Question, answer: JSONValue): ElicitResult["content"] {
  const defaults = Object.entries(schema?.properties ?? {}).map(([name, field]) => [
    name,
    (field as JSONSchema7).default,
  ]);
  const fields = Object.entries({ ...Object.fromEntries(defaults), ...(answer as JSONObject | null) });
  return Object.fromEntries(
    fields.filter(([, value]) => value !== null && value !== undefined),
  ) as ElicitResult["content"];
}

export function openQuestionDesk(habits: Habits, { questionMs, headStartMs }: Timing): QuestionDesk {
  const calls = new Set<Call>();
  const watchers = new Set<() => void>();

  function announce(): void {
    for (const look of watchers) look();
  }

  async function until(isDone: () => boolean, ms: number): Promise<void> {
    let look = (): void => {};
    const done = new Promise<void>((resolve) => {
      look = () => isDone() && resolve();
    });
    watchers.add(look);
    look();
    await atMost(ms, done);
    watchers.delete(look);
  }

  function present(): Call[] {
    for (const call of calls) {
      if (call.abandonedAt && Date.now() - call.abandonedAt > ABANDONED_CALL_LINGERS_MS) calls.delete(call);
    }
    return [...calls];
  }

  const isQuiet = (call: Call): boolean => habits.get(call.tool) === "quiet";
  const isOutOfTheWay = (call: Call): boolean => !isLive(call) && isQuiet(call);

  function suspects(): Call[] {
    const all = present();
    // A stopped call of a tool that has always done without questions yields to a running call of one that has not.
    return all.some((call) => isLive(call) && !isQuiet(call)) ? all.filter((call) => !isOutOfTheWay(call)) : all;
  }

  /** The call that asked cannot end before it has an answer, so each call that does end is ruled out. */
  async function findAsker(withdrawn: AbortSignal): Promise<Call | undefined> {
    const atFirst = suspects();
    const remaining = (): Call[] => atFirst.filter((call) => calls.has(call));
    const isOneChat = (): boolean => new Set(remaining().map((call) => call.chatId)).size === 1;
    await until(() => {
      const { length } = remaining().filter(isLive);
      return length === 0 || (length === 1 && isOneChat());
    }, questionMs);
    // Its call may be among those that have ended.
    if (withdrawn.aborted) return;
    const live = remaining().filter(isLive);
    if (live[0] && isOneChat()) {
      habits.set(live[0].tool, "asks");
      announce();
      return live[0];
    }
    for (const call of live) {
      call.missedQuestion = true;
      if (habits.get(call.tool) !== "asks") habits.set(call.tool, "may-ask");
    }
  }

  return {
    headStart(tool, chatId) {
      const first = habits.has(tool) ? undefined : present().find((call) => call.tool === tool);
      const left = first && first.chatId !== chatId ? first.startedAt + headStartMs - performance.now() : 0;
      return left > 0 ? until(() => habits.has(tool), left) : undefined;
    },
    hasRoomFor(tool, chatId) {
      if ((habits.get(tool) ?? "quiet") === "quiet") return true;
      return present().every((call) => call.chatId === chatId || isOutOfTheWay(call));
    },
    enter(origin) {
      const call: Call = { ...origin, startedAt: performance.now(), missedQuestion: false };
      calls.add(call);
      return {
        finish() {
          calls.delete(call);
          if (!call.missedQuestion && habits.get(call.tool) !== "asks") habits.set(call.tool, "quiet");
          announce();
          return call;
        },
        abandon() {
          call.abandonedAt = Date.now();
          // The real one would keep its whole run in memory.
          call.ask = async () => undefined;
          announce();
        },
      };
    },
    async answer(question, withdrawn) {
      const call = await findAsker(withdrawn);
      if (!call) return { action: "cancel" };
      try {
        const answer = await call.ask(question);
        if (answer === undefined) return { action: "decline" };
        return { action: "accept", content: formContent(question, answer) };
      } catch {
        return { action: "cancel" };
      }
    },
  };
}
