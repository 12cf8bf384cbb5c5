import type { Metadata } from '@grpc/grpc-js';
import { Controller, type OnModuleDestroy } from '@nestjs/common';
import { GrpcMethod, GrpcStreamCall, RpcException } from '@nestjs/microservices';
import { Access } from '../../access';
import { IngestService } from '../ingest.service';
import { isRefused, onTheWire, type Receipt, type Refused, type WireResult } from '../result';
import { readEventMessage, splitBatchMessage } from './decode-events';
import { EventStream, type StreamCall } from './event-stream';
import { headersOf, statusOf } from './grpc-status';

function orFail<Value>(outcome: Value | Refused): Value {
  if (isRefused(outcome)) throw new RpcException(statusOf(outcome));
  return outcome;
}

/** `hookjet.v1.Events`, as proto/hookjet/v1/events.proto describes it. */
@Access('producer')
@Controller()
export class GrpcController implements OnModuleDestroy {
  private readonly streams = new Set<EventStream>();

  constructor(private readonly ingest: IngestService) {}

  @GrpcMethod('Events', 'Publish')
  async publish(event: Buffer, metadata: Metadata): Promise<Receipt> {
    const call = orFail(await this.ingest.authenticate('grpc', headersOf(metadata)));
    return orFail(await this.ingest.publish(call, readEventMessage(event, this.ingest.limits)));
  }

  @GrpcMethod('Events', 'PublishBatch')
  async publishBatch(batch: Buffer, metadata: Metadata): Promise<{ results: WireResult[] }> {
    const call = orFail(await this.ingest.authenticate('grpc', headersOf(metadata)));
    const events = splitBatchMessage(batch, this.ingest.limits);
    return { results: orFail(await this.ingest.publishBatch(call, events)).map(onTheWire) };
  }

  @GrpcStreamCall('Events', 'PublishStream')
  async publishStream(call: StreamCall): Promise<void> {
    const stream = new EventStream(call, this.ingest);
    this.streams.add(stream);
    await stream.run().finally(() => this.streams.delete(stream));
  }

  onModuleDestroy(): void {
    for (const stream of this.streams) stream.stop();
  }
}
