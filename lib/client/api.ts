import type { ErrorBody } from "../protocol/errors.ts";

/** A request that failed. Its message is written for the reader. `status` is 0 if no reply came. */
class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

export const unreachable = (): ApiError =>
  new ApiError(0, "offline", "Saywhen can't be reached. Check your connection and that the server is running.");

export const signInPath = (next: string): string => `/sign-in?${new URLSearchParams({ next })}`;

/** `fetch` that throws an `ApiError` for anything but success or an abort. A lapsed session leads to the sign-in page. */
export async function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : unreachable();
  });
  if (response.ok) return response;

  // A proxy's error page is not in the contract's shape.
  const body: Partial<ErrorBody> | undefined = await response.json().catch(() => undefined);
  const { code = "unknown", message = `The server answered with status ${response.status}. Try again.` } =
    body?.error ?? {};
  if (code === "signed-out" && location.pathname !== "/sign-in") location.assign(signInPath(location.pathname));
  throw new ApiError(response.status, code, message);
}

type ApiOptions = Omit<RequestInit, "body"> & { body?: object };

/** JSON in and out. With a body the method is POST unless it is named; a `Blob` is sent as it is. */
export async function api<Reply = void>(path: string, { body, ...init }: ApiOptions = {}): Promise<Reply> {
  const payload =
    body instanceof Blob ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await request(path, { ...(body && { method: "POST", ...payload }), ...init });
  const text = await response.text();
  return text ? JSON.parse(text) : (undefined as Reply);
}
