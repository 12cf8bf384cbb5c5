import { systemClock } from '@hookjet/clock';
import { Settings } from '@hookjet/settings';
import { Faults, Readiness } from '@hookjet/telemetry';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Broker } from '../broker';
import { StorageGauge } from '../storage-gauge';
import { StorageShares } from '../storage-shares';
import { Appender } from './appender';
import { claimStreamOf, NatsEventStreams } from './nats-ports';

/** The `Appender` on NATS. Only a process that accepts events needs one, and follows CLAIMS. */
@Injectable()
export class EventAppender extends Appender implements OnModuleInit, OnApplicationShutdown {
  private hasCaughtUp = false;

  constructor(
    private readonly broker: Broker,
    storage: StorageGauge,
    shares: StorageShares,
    settings: Settings,
    faults: Faults,
    readiness: Readiness,
  ) {
    const events = new NatsEventStreams(broker, storage, shares, settings.idempotencyWindow);
    super({ events, claims: claimStreamOf(broker), clock: systemClock, faults });
    // So that a rolling restart keeps the old replica until this one can take events with ids.
    readiness.register('nats', () => this.hasCaughtUp);
  }

  onModuleInit(): void {
    // It fails only when the process stops.
    this.begin().catch(() => undefined);
  }

  /** By now the transports have closed, and the broker, whose module is global, has not. */
  onApplicationShutdown(): Promise<void> {
    return this.stop();
  }

  private async begin(): Promise<void> {
    const { broker } = this;
    await broker.ready();
    this.start();
    broker.closed.addEventListener('abort', () => void this.stop());
    await broker.persist(() => this.catchUp(), broker.closed);
    this.hasCaughtUp = true;
  }
}
