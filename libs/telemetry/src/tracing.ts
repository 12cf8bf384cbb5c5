import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Settings } from '@hookjet/settings';
import { Log } from './log';
import type { SpanAttributes, SpanRecorder } from './tracing-recorder';

/**
 * Optional OpenTelemetry. The context travels inside our records as a W3C `traceparent`, and a
 * stage records its span once it has finished, so no async context tracking slows the process.
 */
@Injectable()
export class Tracing implements OnModuleInit, OnApplicationShutdown {
  readonly enabled: boolean;
  private recorder: SpanRecorder | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    this.enabled = settings.otlpEndpoint !== undefined;
  }

  async onModuleInit(): Promise<void> {
    if (this.settings.otlpEndpoint === undefined) return;
    const { SpanRecorder } = await import('./tracing-recorder.js');
    this.recorder = new SpanRecorder(this.settings.otlpEndpoint, (cause) =>
      this.log.warn({ cause }, 'Spans could not be exported'),
    );
  }

  /**
   * Records a finished span (times in epoch ms) and returns the `traceparent` for its children.
   * A missing or malformed parent starts a new trace; an unsampled one exports nothing.
   */
  record(
    name: string,
    traceparent: string | undefined,
    startedAt: number,
    endedAt: number,
    attributes: SpanAttributes,
    failed = false,
  ): string | undefined {
    return this.recorder?.record({ name, traceparent, startedAt, endedAt, attributes, failed });
  }

  /** Runs after the workers have drained, so that their last spans are flushed too. */
  async onApplicationShutdown(): Promise<void> {
    await this.recorder?.close();
  }
}
