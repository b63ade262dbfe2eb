import { isDeepStrictEqual } from "node:util";
import type { Failure, Json } from "../failure.ts";
import type { ModelCall, StepResult } from "../model.ts";
import { withheldOptions } from "./adapt-options.ts";
import { hasFiles } from "./adapt-prompt.ts";
import type { Dialect, Outgoing } from "./dialect.ts";
import { DIALECTS } from "./dialects.ts";

/** A row with a detail can apply again and again, each time at the cost of a request. */
const MOST_REPEATS = 8;

type Change = { dialect: Dialect; detail: string; isNew: boolean };

const nameOf = ({ dialect, detail }: Change): string => (detail ? `${dialect.name}:${detail}` : dialect.name);

function changesNamed(name: string, isNew: boolean): Change[] {
  const [row, detail = ""] = name.split(":");
  return DIALECTS.filter((dialect) => dialect.name === row).map((dialect) => ({ dialect, detail, isNew }));
}

/** The dialects in force for one step: those that were known of its model, and those that its refusals add. */
export class Adaptation {
  readonly #original: Outgoing;
  readonly #changes: Change[];
  /** Rows that gave way to their fallback. */
  readonly #refused = new Set<Dialect>();
  #sent: Outgoing;
  #sentBody: string | undefined;

  constructor(request: Outgoing, known: readonly string[]) {
    this.#original = request;
    this.#sent = request;
    this.#changes = known.flatMap((name) => changesNamed(name, false));
  }

  /** The request for the next try. */
  request(): Outgoing {
    const change = (last: Outgoing, { dialect, detail }: Change): Outgoing => dialect.request?.(last, detail) ?? last;
    this.#sent = this.#changes.reduce(change, this.#original);
    this.#sentBody = undefined;
    return this.#sent;
  }

  body(json: string): string {
    const edits = this.#changes.flatMap(({ dialect }) => dialect.body ?? []);
    this.#sentBody =
      edits.length > 0 ? JSON.stringify(edits.reduce((body, edit) => edit(body), JSON.parse(json))) : json;
    return this.#sentBody;
  }

  /** Takes up the first row that knows this refusal, and that would change the request. */
  learnFrom(failure: Failure): boolean {
    return this.#takeUp(failure, (dialect) => dialect.refusal.test(failure.body));
  }

  /** Takes up a row only if it is one for a request that does not fit the model's window. */
  makeRoom(failure: Failure): boolean {
    return this.#takeUp(failure, (dialect) => dialect.makesRoom === true && dialect.refusal.test(failure.body));
  }

  /** Gives up the latest change for its fallback, if it has one. */
  fallBack(): boolean {
    const latest = this.#changes.findLast(({ dialect, isNew }) => isNew && dialect.fallback);
    if (!latest?.dialect.fallback) return false;
    this.#refused.add(latest.dialect);
    this.#changes.splice(this.#changes.indexOf(latest), 1, ...changesNamed(latest.dialect.fallback, true));
    return true;
  }

  tryLastResort(failure: Failure): boolean {
    return this.#takeUp(failure, (dialect) => dialect.lastResort === true);
  }

  /** All that is worth remembering of the model, if this step has added to it. */
  news(): string[] | undefined {
    const lasting = this.#changes.filter(({ dialect }) => !dialect.forget);
    return lasting.some(({ isNew }) => isNew) ? lasting.map(nameOf) : undefined;
  }

  /** What the latest try goes without. `also` is what the model itself says that it left out. */
  withheld(also: StepResult["withheld"] = []): Pick<StepResult, "withheld" | "withheldTools"> {
    const { prompt, tools } = this.#original;
    const content = this.#changes
      .flatMap(({ dialect }) => dialect.withholds ?? [])
      .filter((what) => (what === "tools" ? tools.length > 0 : prompt.some(hasFiles)));
    const options = withheldOptions(this.#original, this.#sent, this.#sentBody);
    const withheld = [...new Set([...content, ...options, ...also])];
    const sent = new Set(this.#sent.tools.map(({ name }) => name));
    const withheldTools = tools.map(({ name }) => name).filter((name) => !sent.has(name));
    return {
      ...(withheld.length > 0 && { withheld }),
      ...(withheldTools.length > 0 && !withheld.includes("tools") && { withheldTools }),
    };
  }

  /** The result in the terms of the original request, with what the model went without. */
  restore(result: StepResult): StepResult {
    return { ...result, calls: result.calls.map((call) => this.#restoreCall(call)), ...this.withheld(result.withheld) };
  }

  #restoreCall(call: ModelCall): ModelCall {
    const tool = this.#original.tools.find(({ name }) => name === call.tool);
    if (!tool) return call;
    const input = this.#changes.reduceRight((last, { dialect }) => dialect.input?.(last, tool) ?? last, call.input);
    return { ...call, input };
  }

  #takeUp(failure: Failure, fits: (dialect: Dialect) => boolean): boolean {
    for (const dialect of DIALECTS) {
      if (this.#refused.has(dialect) || !fits(dialect)) continue;
      const detail = dialect.detail ? dialect.detail(failure.body, this.#sent) : "";
      const earlier = this.#changes.filter((change) => change.dialect === dialect);
      if (detail === undefined || earlier.some((change) => change.detail === detail)) continue;
      if (earlier.filter(({ isNew }) => isNew).length >= MOST_REPEATS || !this.#wouldChange(dialect, detail)) continue;
      this.#changes.push({ dialect, detail, isNew: true });
      return true;
    }
    return false;
  }

  #wouldChange({ request, body }: Dialect, detail: string): boolean {
    if (request) return !isDeepStrictEqual(request(this.#sent, detail), this.#sent);
    if (!body || this.#sentBody === undefined) return false;
    const json: Json = JSON.parse(this.#sentBody);
    return !isDeepStrictEqual(body(json), json);
  }
}
