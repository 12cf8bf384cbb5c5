import { Module } from '@nestjs/common';
import { BrokerModule, EventAppender, RequestKeys } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { Uploads } from '../http';
import { Acceptor } from './acceptor';
import { Checker } from './checker';
import { Forwarder } from './forwarding/forwarder';
import { OldRepeats } from './forwarding/old-repeats';
import { CallGate } from './grpc/call-gate';
import { GrpcListener } from './grpc/grpc-listener';
import { GrpcController } from './grpc/grpc.controller';
import { IngestLimits } from './ingest-limits';
import { IngestService } from './ingest.service';
import { NatsController } from './nats.controller';
import { PlainNatsServer } from './plain-nats-server';
import { Producers } from './producers';
import { RefusalRecorder } from './refusal-recorder';
import { EventRoutes } from './rest/event-routes';
import { OutboxRoute } from './rest/outbox-route';
import { Tally } from './tally';
import { Transports } from './transports';

@Module({
  imports: [BrokerModule, DirectoryModule],
  controllers: [GrpcController, NatsController],
  providers: [
    Acceptor,
    CallGate,
    Checker,
    EventAppender,
    EventRoutes,
    Forwarder,
    GrpcListener,
    IngestLimits,
    IngestService,
    OldRepeats,
    OutboxRoute,
    PlainNatsServer,
    Producers,
    RefusalRecorder,
    RequestKeys,
    Tally,
    Transports,
    Uploads,
  ],
  exports: [Forwarder, IngestService, RefusalRecorder],
})
export class IngestModule {}
