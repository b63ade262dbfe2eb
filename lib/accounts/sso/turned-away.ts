import { SIGN_IN_PROBLEMS, type SignInProblem } from "../../protocol/sign-in-problems.ts";

/** Ends a sign-in. A `detail` is for the operator, and goes to the log. */
export class TurnedAway extends Error {
  override readonly name = "TurnedAway";
  readonly problem: SignInProblem;
  readonly detail?: string;

  constructor(problem: SignInProblem, detail?: string) {
    super(detail ?? SIGN_IN_PROBLEMS[problem]);
    this.problem = problem;
    this.detail = detail;
  }
}
