// A chat goes on without what its model refuses, and its receipt says so. A program would rather be refused.
import { type Controls, controlsLeftOut } from "./controls.ts";
import { ModelError, type StepRequest, type StepResult } from "./model.ts";

export type Refusable = keyof Controls | NonNullable<StepResult["withheld"]>[number];

/** The request could only have been sent without `what`. */
export class NotTaken extends ModelError {
  readonly what: Refusable[];
  /** The single tools that were refused, if the others were not. */
  readonly tools: string[];

  /** `message` has the server's words, and is empty if it was known beforehand what it would say. */
  constructor(what: Refusable[], tools: string[], message: string) {
    super("provider", message);
    this.what = what;
    this.tools = tools;
  }
}

function isNoLoss(what: Refusable, { temperature, controls, prompt }: StepRequest): boolean {
  // A model whose sampling is fixed has it fixed at 1.
  if (what === "temperature") return temperature === 1;
  if (what === "topP") return controls?.topP === 1;
  // Claude cannot think between a call and its result without its earlier thoughts, which a program does not keep.
  return what === "effort" && prompt.at(-1)?.role === "tool";
}

/** Throws if `json`, which is about to be sent, lacks something of `request`. `why` is the server's last refusal. */
export function insistOn(
  request: StepRequest,
  { withheld = [], withheldTools = [] }: Pick<StepResult, "withheld" | "withheldTools">,
  json: string,
  why: string,
): void {
  const lacking = [...withheld, ...controlsLeftOut(request.controls ?? {}, json)];
  const lost = lacking.filter((what) => !isNoLoss(what, request));
  if (lost.length > 0 || withheldTools.length > 0) throw new NotTaken(lost, withheldTools, why);
}
