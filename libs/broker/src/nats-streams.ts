import type { WorkspaceUid } from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { Dispatch } from './dispatch';
import { FactLog } from './fact-log';
import { HeldStore } from './held-store';
import type { Lease } from './lease';
import { NatsLogReader } from './log-reader';
import type { Connection, PartitionStreams, Streams } from './partition-streams';
import { Queues } from './queues';
import { SetAsideStore } from './set-aside';
import { StateStore } from './state-store';
import { StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';

/** The streams of fan-out and delivery, on NATS. */
@Injectable()
export class NatsStreams implements Streams {
  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
    private readonly shares: StorageShares,
    private readonly held: HeldStore,
    private readonly dispatch: Dispatch,
    private readonly queues: Queues,
    private readonly facts: FactLog,
    private readonly setAside: SetAsideStore,
    private readonly state: StateStore,
  ) {}

  of(partition: number, lease: Lease): PartitionStreams {
    const { broker, shares, held, dispatch, queues, facts, setAside, state } = this;
    const { name } = this.broker.namespace.events(partition);
    const waiver = new AbortController();
    return {
      events: {
        name,
        read: (after, onNews) => new NatsLogReader(broker, name, after, onNews),
        async lastSequence(): Promise<number> {
          const state = await broker.persist(() => broker.stateOf(name), lease.signal);
          return state.messages > 0 ? state.last_seq : 0;
        },
      },
      held: {
        add: (frame) => held.add(partition, frame, lease),
        get: (sequence) => held.get(sequence, lease),
        all: () => held.all(partition, lease),
        remove: (sequence) => held.remove(sequence, lease),
      },
      dispatch: dispatch.of(partition, lease),
      queues: {
        add: (address, parts) => queues.add(address, parts, lease, waiver.signal),
        replace: (address, parts) => queues.replace(address, parts, lease),
        remove: (address, sequence) => queues.remove(address, sequence, lease),
        read: (address, listener) => queues.read(address, lease, listener),
        takeOver: () => queues.takeOver(partition, lease),
        sizes: () => queues.sizes(partition),
        messageAfter: (address, sequence) => queues.messageAfter(address, sequence, lease),
      },
      facts: { add: (frame) => facts.record(partition, frame, broker.closed) },
      setAside: { add: (message, error) => setAside.keep(message, error, lease.signal) },
      state: { table: (table) => state.table(table, partition, lease) },
      storage: {
        report: (stage, bytes) => shares.backlogs.report(partition, stage, bytes),
        hasRoomForPacks: (workspace) => shares.hasRoom(workspace, 'packs'),
        waiveShares: () => waiver.abort(),
      },
      connection: this.connection(),
    };
  }

  partitionOf(workspace: WorkspaceUid): number {
    return this.broker.partitionOf(workspace);
  }

  private connection(): Connection {
    const { broker, storage } = this;
    return {
      get maxMessageBytes(): number {
        return broker.maxMessageBytes;
      },
      get modestBytes(): number {
        return storage.modestBytes;
      },
      onReconnect: (listener) => broker.onConnected(listener),
    };
  }
}
