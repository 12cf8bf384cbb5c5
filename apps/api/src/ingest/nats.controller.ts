import { Controller } from '@nestjs/common';
import { MessagePattern, Transport } from '@nestjs/microservices';
import { readEvent } from '@hookjet/payload';
import { Access } from '../access';
import { type Call, IngestService } from './ingest.service';
import type { Result } from './result';

export interface PlainRequest {
  readonly body: Buffer;
  readonly call: Call;
}

@Access('producer')
@Controller()
export class NatsController {
  constructor(private readonly ingest: IngestService) {}

  /** The server puts the installation's namespace before the pattern. */
  @MessagePattern('publish', Transport.NATS)
  publish({ body, call }: PlainRequest): Promise<Result> {
    return this.ingest.publish(call, readEvent(body, this.ingest.limits));
  }
}
