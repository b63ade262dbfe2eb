import { type Attributes, type Span, SpanStatusCode, trace } from "@opentelemetry/api";

/** A span around `work`. It does nothing until an exporter is registered, and never holds a message's text. */
export function traced<T>(
  name: "run" | "step" | "call",
  attributes: Attributes,
  work: (span: Span) => Promise<T>,
): Promise<T> {
  return trace.getTracer("saywhen").startActiveSpan(`saywhen.${name}`, { attributes }, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: (error as Error | undefined)?.name });
      throw error;
    } finally {
      span.end();
    }
  });
}
