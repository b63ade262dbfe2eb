/** Every way in which a request is refused, with its HTTP status. */
export const STATUS_OF_CODE = {
  malformed: 400,
  "signed-out": 401,
  "over-budget": 402,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "other-user": 409,
  "too-large": 413,
  "rate-limited": 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_OF_CODE;
/** What a refusal tells a program beside its words. */
export type ErrorFacts = {
  /** The chat was this person's, and they have deleted it. */
  deleted?: boolean;
  /** The field of the request that is at fault. */
  field?: string;
};
export type ErrorBody = { error: { code: string; message: string } & ErrorFacts };

/** A request that was turned down and changed nothing. Its message is written for the person who made it. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: ErrorCode;
  readonly facts?: ErrorFacts;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { facts?: ErrorFacts }) {
    super(message, options);
    this.code = code;
    this.facts = options?.facts;
  }
}

/** Also for someone else's, which must look no different. */
export const noSuchChat = (): Refusal => new Refusal("not-found", "There is no such chat.");

export const chatDeleted = (): Refusal =>
  new Refusal("not-found", "This chat has been deleted.", { facts: { deleted: true } });

/** Ids are shared by everyone, so making a chat can meet another person's. */
export const chatIdTaken = (): Refusal =>
  new Refusal(
    "not-found",
    "You have no chat with this id, and it is not free. Take another id, such as a random UUID.",
  );

/** Routes and the server are bundled apart, so `instanceof` cannot tell. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  const candidate = error as Partial<Refusal> | null | undefined;
  return candidate?.name === "Refusal" && (code === undefined || candidate.code === code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
