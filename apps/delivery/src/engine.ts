import { Broker, Dispatch, Queues, SetAsideStore, StateStore } from '@hookjet/broker';
import { Directory } from '@hookjet/directory';
import { Settings } from '@hookjet/settings';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Attempter } from './attempter';
import { Capacity } from './capacity';
import { DeliveryMetrics } from './delivery-metrics';
import { FactRecorder } from './fact-recorder';

/** The parts of the broker that delivery reads and writes. */
@Injectable()
export class Streams {
  constructor(
    readonly broker: Broker,
    readonly dispatch: Dispatch,
    readonly queues: Queues,
    readonly state: StateStore,
    readonly setAside: SetAsideStore,
    readonly facts: FactRecorder,
  ) {}
}

/** What all of a process's partitions share. */
@Injectable()
export class Engine {
  constructor(
    readonly streams: Streams,
    readonly directory: Directory,
    readonly attempter: Attempter,
    readonly capacity: Capacity,
    readonly metrics: DeliveryMetrics,
    readonly settings: Settings,
    readonly faults: Faults,
  ) {}
}
