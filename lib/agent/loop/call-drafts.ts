// The input of a step's calls while the model writes them. That of a tool which `showsDraft` is committed as it grows.
import { randomInt } from "node:crypto";
import { inputDraftOf } from "../../log/run.ts";
import type { Tool } from "../../tools/tool.ts";
import type { LoopAttempt } from "../ownership/child-attempt.ts";

const ID_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** Providers repeat and omit their own ids. Mistral takes only nine letters and digits, and so does every other. */
export const newCallId = (): string =>
  Array.from({ length: 9 }, () => ID_ALPHABET[randomInt(ID_ALPHABET.length)]).join("");

type GrowingCall = { id: string; tool: string; json: string; isShown: boolean };

export class CallDrafts {
  readonly #attempt: LoopAttempt;
  readonly #tools: Tool[];
  readonly #beforeShowing: () => void;
  readonly #calls = new Map<number | undefined, GrowingCall>();

  constructor(attempt: LoopAttempt, tools: Tool[], beforeShowing: () => void) {
    this.#attempt = attempt;
    this.#tools = tools;
    this.#beforeShowing = beforeShowing;
  }

  add(key: number, tool: string, piece: string): void {
    const known = this.#calls.get(key);
    if (known) {
      known.json += piece;
      if (known.isShown) this.#attempt.write(inputDraftOf(known.id), "input", piece);
      return;
    }
    this.#calls.set(key, { id: newCallId(), tool, json: piece, isShown: false });
    if (!this.#tools.some(({ name, showsDraft }) => name === tool && showsDraft)) return;
    this.#beforeShowing();
    // The calls before it are shown too, or their cards would come after its own although they run first.
    for (const call of this.#calls.values()) if (!call.isShown) this.#show(call);
  }

  /** The draft of the call with this key, if it had one. */
  shown(key: number | undefined): Pick<GrowingCall, "id" | "json"> | undefined {
    const call = this.#calls.get(key);
    return call?.isShown ? call : undefined;
  }

  #show(call: GrowingCall): void {
    const attempt = this.#attempt;
    call.isShown = true;
    attempt.decide(() => [{ type: "call.drafted", id: call.id, tool: call.tool }]).catch(() => attempt.lose());
    attempt.write(inputDraftOf(call.id), "input", call.json);
  }
}
