// Sends the agent's spans to an OpenTelemetry collector. It is loaded only if one is configured.
import { context, ProxyTracerProvider, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Environment } from "../settings/variables.ts";

/** The function that it returns sends the last spans. */
export function startTracing(url: string, env: Environment): () => Promise<void> {
  // The SDK reads its standard variables from the process, and ours may have come from a .env file.
  Object.assign(process.env, Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("OTEL_"))));
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": "saywhen" }).merge(
      detectResources({ detectors: [envDetector] }),
    ),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url }))],
  });
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  // The spans of Next.js and other libraries carry whole addresses, and with them what people searched for.
  const nowhere = new ProxyTracerProvider();
  trace.setGlobalTracerProvider({
    getTracer: (name, version) => (name.startsWith("saywhen") ? provider : nowhere).getTracer(name, version),
  });
  return () => provider.shutdown();
}
