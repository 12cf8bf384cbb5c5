import { type INestMicroservice, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { MicroserviceOptions } from '@nestjs/microservices';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { GrpcListener } from './grpc/grpc-listener';
import { PlainNatsServer } from './plain-nats-server';
import { EventRoutes } from './rest/event-routes';

/** Joins the three transports to the application, which also closes them. */
@Injectable()
export class Transports implements OnApplicationBootstrap {
  private grpcService: INestMicroservice | undefined;
  private natsService: INestMicroservice | undefined;

  constructor(
    private readonly routes: EventRoutes,
    private readonly grpc: GrpcListener,
    private readonly nats: PlainNatsServer,
  ) {}

  async attach(app: NestFastifyApplication): Promise<void> {
    await app.register((scope, _options, done) => {
      this.routes.register(scope);
      done();
    });
    this.grpcService = app.connectMicroservice<MicroserviceOptions>(this.grpc.options());
    this.natsService = app.connectMicroservice<MicroserviceOptions>({ strategy: this.nats });
  }

  /** Not before, or an event could come while other modules are still being set up. */
  async onApplicationBootstrap(): Promise<void> {
    await this.grpcService?.listen();
    await this.natsService?.listen();
  }
}

/** Call it before the application is initialised. */
export function configureIngest(app: NestFastifyApplication): Promise<void> {
  return app.get(Transports).attach(app);
}
