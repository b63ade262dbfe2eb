/** Asks for the next piece only when the reader is ready for it, and ends `pieces` if the reader leaves. */
export function textStream(pieces: AsyncIterator<string> | Iterator<string>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
    cancel: async () => void (await pieces.return?.()),
  });
}
