import { Module } from '@nestjs/common';
import { BrokerModule } from '@hookjet/broker';
import { DirectoryModule } from '@hookjet/directory';
import { Appender } from './appender';
import { GrpcListener } from './grpc/grpc-listener';
import { GrpcController } from './grpc/grpc.controller';
import { IngestService } from './ingest.service';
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
    EventRoutes,
    GrpcListener,
    IngestService,
    PlainNatsServer,
    Producers,
    Tally,
    Transports,
  ],
})
export class IngestModule {}
