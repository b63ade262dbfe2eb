// A response whose body is made piece by piece. Any server can read it as a web stream. Saywhen's own takes the pieces
// from their source, because a web stream costs more for each token than sending it does.

export type BodySource<Piece = string | Uint8Array> = {
  /** `undefined` at the end. While it waits, it may send something else through `interject`. */
  next(interject: (text: string) => void): Promise<Piece | undefined>;
  /** The client has left. */
  close(): void;
};

const sources = new WeakMap<Response, BodySource<string>>();

export function streamedResponse(source: BodySource<string>, init: ResponseInit): Response {
  let isCancelled = false;
  async function pull(body: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const text = await source.next((aside) => body.desiredSize === 0 && body.enqueue(Buffer.from(aside)));
    if (isCancelled) return;
    if (text === undefined) body.close();
    else body.enqueue(Buffer.from(text));
  }
  function cancel(): void {
    isCancelled = true;
    source.close();
  }
  const response = new Response(new ReadableStream({ pull, cancel }, { highWaterMark: 0 }), init);
  sources.set(response, source);
  return response;
}

/** The body of any response. */
export function sourceOf(response: Response): BodySource {
  const source = sources.get(response);
  if (source) return source;
  const reader = response.body?.getReader();
  return {
    next: async () => (await reader?.read())?.value,
    close: () => void reader?.cancel().catch(() => {}),
  };
}
