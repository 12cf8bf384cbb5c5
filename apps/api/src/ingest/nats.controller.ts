import { randomUUID } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { MessagePattern, Transport } from '@nestjs/microservices';
import { readEvent } from '@hookjet/payload';
import { Access } from '../access';
import type { Call } from './call';
import { groundsOf } from './grounds';
import { IngestService } from './ingest.service';
import { RefusalRecorder } from './refusal-recorder';
import { isRefused, type Refused, type Result } from './result';

export interface PlainRequest {
  readonly body: Buffer;
  readonly call: Call;
  /** Set if the event is refused whatever it says. */
  readonly refusal?: Refused;
}

@Access('producer')
@Controller()
export class NatsController {
  constructor(
    private readonly ingest: IngestService,
    private readonly recorder: RefusalRecorder,
  ) {}

  /** The server puts the installation's namespace before the pattern. */
  @MessagePattern('publish', Transport.NATS)
  async publish({ body, call, refusal }: PlainRequest): Promise<Result> {
    const reading = readEvent(body, this.ingest.limits);
    const result = refusal
      ? this.ingest.refuse(call, refusal)
      : await this.ingest.publish(call, reading);
    if (call.isUnanswered && isRefused(result)) {
      // A copy, since the body may be a small part of a large buffer.
      const message = {
        origin: randomUUID(),
        publishedAt: call.startedAt,
        body: Buffer.from(body),
      };
      this.recorder.keep(call, groundsOf(result, reading), message);
    }
    return result;
  }
}
