import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import {
  globalErrorHandler,
  setGlobalErrorHandler,
  W3CTraceContextPropagator,
} from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

export type SpanAttributes = Record<string, string | number | boolean | undefined>;

export interface FinishedSpan {
  readonly name: string;
  readonly traceparent: string | undefined;
  readonly startedAt: number;
  readonly endedAt: number;
  readonly attributes: SpanAttributes;
  readonly failed: boolean;
}

/** Also bounds how long a collector that is away can hold up a stop. */
const EXPORT_TIMEOUT_MS = 3000;

/** The only file that imports OpenTelemetry. It is loaded when an endpoint is set. */
export class SpanRecorder {
  private readonly propagator = new W3CTraceContextPropagator();
  private readonly provider: BasicTracerProvider;
  private readonly tracer: Tracer;

  constructor(endpoint: string, onExportFailure: (cause: string) => void) {
    setGlobalErrorHandler((error) =>
      onExportFailure(typeof error === 'string' ? error : error.message || String(error.code)),
    );
    const exporter = new OTLPTraceExporter({
      url: tracesUrl(endpoint),
      timeoutMillis: EXPORT_TIMEOUT_MS,
    });
    // The SDK's default sampler follows the parent's flag, and obeys OTEL_TRACES_SAMPLER.
    this.provider = new BasicTracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': 'hookjet' }))
        .merge(detectResources({ detectors: [envDetector] })),
      spanProcessors: [new BatchSpanProcessor(exporter)],
    });
    this.tracer = this.provider.getTracer('hookjet');
  }

  record(finished: FinishedSpan): string | undefined {
    const { name, traceparent, startedAt, endedAt, attributes } = finished;
    const parent = this.propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
    const span = this.tracer.startSpan(
      name,
      { startTime: new Date(startedAt), attributes },
      parent,
    );
    if (finished.failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(endedAt));

    const carrier: { traceparent?: string } = {};
    this.propagator.inject(trace.setSpan(parent, span), carrier, defaultTextMapSetter);
    return carrier.traceparent;
  }

  async close(): Promise<void> {
    await this.provider.shutdown().catch(globalErrorHandler);
  }
}

/** Takes the collector's base URL, or its full traces URL. */
function tracesUrl(endpoint: string): string {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/?$/, '/v1/traces');
  return url.href;
}
