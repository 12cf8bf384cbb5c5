import { Module } from '@nestjs/common';
import { BrokerModule, RequestKeys } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { Uploads } from '../http';
import { Appender } from './appender';
import { Checker } from './checker';
import { CallGate } from './grpc/call-gate';
import { GrpcListener } from './grpc/grpc-listener';
import { GrpcController } from './grpc/grpc.controller';
import { IngestLimits } from './ingest-limits';
import { IngestService } from './ingest.service';
import { KeyUses } from './key-uses';
import { NatsController } from './nats.controller';
import { PlainNatsServer } from './plain-nats-server';
import { Producers } from './producers';
import { EventRoutes } from './rest/event-routes';
import { Tally } from './tally';
import { Transports } from './transports';

@Module({
  imports: [BrokerModule, DirectoryModule],
  controllers: [GrpcController, NatsController],
  providers: [
    Appender,
    CallGate,
    Checker,
    EventRoutes,
    GrpcListener,
    IngestLimits,
    IngestService,
    KeyUses,
    PlainNatsServer,
    Producers,
    RequestKeys,
    Tally,
    Transports,
    Uploads,
  ],
})
export class IngestModule {}
