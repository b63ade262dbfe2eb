// Checks a value against its schema, and says in a sentence what is wrong.
import type { z } from "zod";
import { Refusal } from "../protocol/errors.ts";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function amount(limit: number | bigint, of: string): string {
  const unit = { string: " character", array: " item" }[of];
  return `${limit.toLocaleString("en")}${unit ?? ""}${unit && limit !== 1 ? "s" : ""}`;
}

const oneOf = (values: unknown[]): string => values.map((value) => JSON.stringify(value)).join(" or ");

/** In the form of the schemas' own messages, which take precedence. */
function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `expected ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `expected ${oneOf(issue.values)}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `expected ${oneOf(issue.options)}` : undefined;
    case "too_small":
      return `expected ${issue.inclusive ? "at least" : "more than"} ${amount(issue.minimum, issue.origin)}`;
    case "too_big":
      return `expected ${issue.inclusive ? "at most" : "less than"} ${amount(issue.maximum, issue.origin)}`;
    default:
      return undefined;
  }
}

function sentenceOf(issue: z.core.$ZodIssue, what: string): string {
  if (issue.code === "unrecognized_keys") return `There is no field ${oneOf(issue.keys.slice(0, 3))}.`;
  const subject = issue.path.length > 0 ? `The field "${issue.path.join(".")}"` : what;
  const expected = issue.message.match(/^expected (.*)/s)?.[1];
  return expected ? `${subject} must be ${expected}.` : `${subject} is not valid (${issue.message}).`;
}

/** `what` begins the sentence if the whole value is wrong, as in "The body". */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value, { error: expectation });
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, 3);
  const field = issues[0]?.path.join(".") || undefined;
  throw new Refusal("malformed", issues.map((issue) => sentenceOf(issue, what)).join(" "), { facts: { field } });
}
