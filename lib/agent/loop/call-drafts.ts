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

  /** An empty piece only gives the call its place: one without arguments has no other. */
  add(key: number, tool: string, piece: string): void {
    const call = this.#calls.get(key) ?? { id: newCallId(), tool, json: "", isShown: false };
    this.#calls.set(key, call);
    call.json += piece;
    if (call.isShown) {
      if (piece) this.#attempt.write(inputDraftOf(call.id), "input", piece);
      return;
    }
    // A name may come in pieces too.
    call.tool = tool;
    if (!piece || !this.#tools.some(({ name, showsDraft }) => name === tool && showsDraft)) return;
    this.#beforeShowing();
    // The calls before it are shown too, or their cards would come after its own although they run first.
    for (const each of this.#calls.values()) if (!each.isShown) this.#show(each);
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
    if (call.json) attempt.write(inputDraftOf(call.id), "input", call.json);
  }
}
