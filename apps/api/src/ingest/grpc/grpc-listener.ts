import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { Server, ServerOptions } from '@grpc/grpc-js';
import { loadSync, type PackageDefinition } from '@grpc/proto-loader';
import { ReflectionService } from '@grpc/reflection';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { type GrpcOptions, Transport } from '@nestjs/microservices';
import { HealthImplementation, type ServingStatus } from 'grpc-health-check';
import { Broker } from '@hookjet/broker';
import { Settings } from '@hookjet/settings';
import { CallGate } from './call-gate';
import {
  EVENTS_PROTO,
  EVENTS_SERVICE,
  leaveRequestsEncoded,
  PROTO_DIRECTORY,
} from './service-definition';

const HEALTH_PROTO = join(PROTO_DIRECTORY, 'health-for-reflection.proto');

/** The empty name stands for the server as a whole. */
const HEALTH_NAMES = ['', EVENTS_SERVICE];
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
    private readonly gate: CallGate,
  ) {}

  options(): GrpcOptions {
    const { host, grpcPort } = this.settings;
    const channelOptions: ServerOptions = {
      // Channelz keeps a record of every call, which nothing here reads.
      'grpc.enable_channelz': 0,
      interceptors: [(method, call) => this.gate.intercept(method, call)],
    };
    return {
      transport: Transport.GRPC,
      options: {
        url: `${isIPv6(host) ? `[${host}]` : host}:${grpcPort}`,
        package: 'hookjet.v1',
        protoPath: EVENTS_PROTO,
        loader: { keepCase: true },
        maxReceiveMessageLength: this.gate.maxMessageBytes,
        channelOptions,
        onLoadPackageDefinition: (definition: PackageDefinition, server: Server): void => {
          leaveRequestsEncoded(definition);
          this.equip(server);
        },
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
