/** On Node 20 the garbage collector can take a signal made by `AbortSignal.any`, so this keeps its own timer. */
export async function withDeadline<T>(
  signal: AbortSignal,
  deadline: { ms: number; message: string },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const forward = (): void => controller.abort(signal.reason);
  const timer = setTimeout(() => controller.abort(new Error(deadline.message)), deadline.ms);
  signal.addEventListener("abort", forward);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", forward);
  }
}
