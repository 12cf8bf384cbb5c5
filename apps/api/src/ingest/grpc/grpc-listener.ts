import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { Server } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { type GrpcOptions, Transport } from '@nestjs/microservices';
import { HealthImplementation, type ServingStatus } from 'grpc-health-check';
import { Broker } from '@hookjet/broker';
import { Settings } from '@hookjet/settings';

/** From dist/apps/api/src/ingest/grpc to the root of the package. */
const PROTO_DIRECTORY = join(__dirname, '../../../../../../proto');
const EVENTS_PROTO = join(PROTO_DIRECTORY, 'hookjet/v1/events.proto');
const HEALTH_PROTO = join(PROTO_DIRECTORY, 'health-for-reflection.proto');

/** The empty name stands for the server as a whole. */
const HEALTH_NAMES = ['', 'hookjet.v1.Events'];
const HEALTH_INTERVAL_MS = 500;

/** Time for open calls to be answered. A health watch never ends by itself, so it is then cut. */
const DRAIN_MS = 3000;

/** The gRPC server around the controller: its address, limits, health, reflection and draining. */
@Injectable()
export class GrpcListener implements BeforeApplicationShutdown {
  private readonly health = new HealthImplementation();
  private status: ServingStatus = 'UNKNOWN';
  private server: Server | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly broker: Broker,
  ) {}

  options(): GrpcOptions {
    const { host, grpcPort, maxBatchBytes, maxEventBytes } = this.settings;
    return {
      transport: Transport.GRPC,
      options: {
        url: `${isIPv6(host) ? `[${host}]` : host}:${grpcPort}`,
        package: 'hookjet.v1',
        protoPath: EVENTS_PROTO,
        loader: { keepCase: true },
        maxReceiveMessageLength: Math.max(maxBatchBytes, maxEventBytes),
        // Channelz keeps a record of every call, which nothing here reads.
        channelOptions: { 'grpc.enable_channelz': 0 },
        onLoadPackageDefinition: (_definition: unknown, server: Server) => this.equip(server),
      },
    };
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    this.report('NOT_SERVING');
    const { server } = this;
    if (!server) return;
    await new Promise<void>((resolve) => {
      const deadline = setTimeout(resolve, DRAIN_MS);
      server.tryShutdown(() => {
        clearTimeout(deadline);
        resolve();
      });
    });
  }

  private equip(server: Server): void {
    this.server = server;
    this.health.addToServer(server);
    new ReflectionService(loadSync([EVENTS_PROTO, HEALTH_PROTO], { keepCase: true })).addToServer(
      server,
    );
    const check = (): void => this.report(this.broker.connected ? 'SERVING' : 'NOT_SERVING');
    check();
    this.timer = setInterval(check, HEALTH_INTERVAL_MS).unref();
  }

  private report(status: ServingStatus): void {
    if (status === this.status) return;
    this.status = status;
    for (const name of HEALTH_NAMES) this.health.setStatus(name, status);
  }
}
