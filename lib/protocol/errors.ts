/** Every way in which a request is refused, with its HTTP status. */
export const STATUS_OF_CODE = {
  malformed: 400,
  "signed-out": 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "other-user": 409,
  "too-large": 413,
  "rate-limited": 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_OF_CODE;
export type ErrorBody = { error: { code: string; message: string } };

/** A request that was turned down and changed nothing. Its message is written for the person who made it. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Also for someone else's, which must look no different. */
export const noSuchChat = (): Refusal => new Refusal("not-found", "There is no such chat.");

/** Routes and the server are bundled apart, so `instanceof` cannot tell. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  const candidate = error as Partial<Refusal> | null | undefined;
  return candidate?.name === "Refusal" && (code === undefined || candidate.code === code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
