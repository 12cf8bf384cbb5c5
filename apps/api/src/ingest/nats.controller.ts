import { Controller } from '@nestjs/common';
import { MessagePattern, Transport } from '@nestjs/microservices';
import { readEvent } from '@hookjet/payload';
import { IngestService } from './ingest.service';
import type { HeaderReader } from './producers';
import { isRefused, type Result } from './result';

export interface PlainRequest {
  readonly body: Buffer;
  readonly header: HeaderReader;
}

@Controller()
export class NatsController {
  constructor(private readonly ingest: IngestService) {}

  @MessagePattern('hookjet.publish', Transport.NATS)
  async publish({ body, header }: PlainRequest): Promise<Result> {
    const call = await this.ingest.authenticate('nats', header);
    return isRefused(call) ? call : this.ingest.publish(call, readEvent(body, this.ingest.limits));
  }
}
