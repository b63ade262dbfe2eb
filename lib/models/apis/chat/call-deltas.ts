// Puts tool calls together from deltas whose ids, names and indexes may be missing, blank, late or repeated.
import { isJson, type Json, parseJson } from "../../failure.ts";

export type Call = { id: string; index?: number; name: string; args: string; extraContent?: unknown };

/** `key` is its place among the calls, and `unsent` the end of `args` that the listener has yet to get. */
type GrowingCall = Call & { key: number; unsent: string };

type CallListener = { start(name: string): void; input(key: number, name: string, piece: string): void };

const textIn = (value: unknown): string => (typeof value === "string" ? value : "");
const isWhole = (args: string): boolean => args.trimEnd().endsWith("}") && isJson(parseJson(args));
const opens = (args: string): boolean => args.trimStart().startsWith("{");
const isEmptyObject = (args: string): boolean => args.trim() === "{}";

function read(delta: Json): Call {
  const called = isJson(delta.function) ? delta.function : delta;
  return {
    id: textIn(delta.id).trim(),
    index: typeof delta.index === "number" ? delta.index : undefined,
    name: textIn(called.name).trim(),
    args: isJson(called.arguments) ? JSON.stringify(called.arguments) : textIn(called.arguments),
    extraContent: delta.extra_content ?? undefined,
  };
}

/** The call that a delta names, by its id, its index, or by coming next. */
function addressee(calls: GrowingCall[], { id, index, name, args }: Call): GrowingCall | undefined {
  const atIndex = (call: Call) => index === undefined || call.index === undefined || call.index === index;
  const named = calls.findLast((call) => id !== "" && call.id === id && atIndex(call)) ?? calls.findLast(atIndex);
  if (named || name) return named;
  // Some servers count the index up with every piece of one call's arguments.
  const last = calls.at(-1);
  const goesOn = last && (!id || id === last.id) && args !== "" && !isWhole(last.args) && !(last.args && opens(args));
  return goesOn ? last : undefined;
}

/** Whether a delta is the start of another call, although it seems addressed to this one. */
function beginsAnother(call: Call, delta: Call, offered: readonly string[]): boolean {
  const otherId = delta.id !== "" && call.id !== "" && delta.id !== call.id;
  if (delta.name && call.name && delta.name !== call.name) {
    // Else the name itself comes in pieces.
    const longer = offered.some((name) => name.startsWith(call.name + delta.name));
    return otherId || call.args !== "" || (offered.includes(call.name) && !longer);
  }
  // A few servers make up a new id for every piece.
  if (otherId && (isWhole(call.args) ? delta.name || delta.args : delta.name && (!delta.args || isWhole(delta.args)))) {
    return true;
  }
  if (!opens(delta.args)) return false;
  // Others send "{}" with the name, and the real arguments after it.
  const wasPlaceholder = isEmptyObject(call.args) && (!delta.name || delta.id !== "");
  return !wasPlaceholder && isWhole(call.args);
}

/** A server may repeat a call whole in its last chunk. That is still one call. */
function isRepeat(call: GrowingCall, calls: GrowingCall[]): boolean {
  return calls.some(
    (earlier) =>
      earlier.key < call.key &&
      call.name === earlier.name &&
      call.args === earlier.args &&
      call.index === earlier.index &&
      (call.id ? call.id === earlier.id : earlier.id !== ""),
  );
}

export class CallDeltas {
  readonly #calls: GrowingCall[] = [];
  readonly #offered: readonly string[];
  readonly #listener: CallListener;

  constructor(offered: readonly string[], listener: CallListener) {
    this.#offered = offered;
    this.#listener = listener;
  }

  push(json: Json): void {
    const delta = read(json);
    const call = addressee(this.#calls, delta);
    // Some servers close a call with a "{}" that means nothing.
    if (call && !delta.name && isEmptyObject(delta.args) && isWhole(call.args)) return;
    if (!call || beginsAnother(call, delta, this.#offered)) {
      // Without a name or an id of its own, it is one more call of the same tool.
      const again = call && !delta.name && (!delta.id || delta.id === call.id);
      const begun = { ...delta, name: again ? call.name : delta.name, key: this.#calls.length, unsent: delta.args };
      this.#calls.push(begun);
      if (begun.name) this.#listener.start(begun.name);
      if (!isRepeat(begun, this.#calls)) this.#send(begun);
      return;
    }
    if (delta.name && !call.name) this.#listener.start(delta.name);
    call.name = delta.name.startsWith(call.name) ? delta.name : call.name + delta.name;
    call.id ||= delta.id;
    if (opens(delta.args) && isEmptyObject(call.args)) call.args = call.unsent = "";
    call.args += delta.args;
    call.unsent += delta.args;
    call.extraContent ??= delta.extraContent;
    this.#send(call);
  }

  all(): GrowingCall[] {
    return this.#calls.filter((call) => (call.name || call.args) && !isRepeat(call, this.#calls));
  }

  #send(call: GrowingCall): void {
    const mayBePlaceholder = call.unsent.length === call.args.length && isEmptyObject(call.unsent);
    if (!call.name) return;
    this.#listener.input(call.key, call.name, mayBePlaceholder ? "" : call.unsent);
    if (!mayBePlaceholder) call.unsent = "";
  }
}
