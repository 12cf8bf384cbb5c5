import { EventEmitter } from 'node:events';
import {
  encodePack,
  hasWork,
  type Pack,
  SHARED,
  sizeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import { Injectable } from '@nestjs/common';
import { Broadcast } from './broadcast';
import { Broker } from './broker';
import { type FactPosition, partitionOfFact } from './fact-log';
import type { Stream } from './namespace';
import type { Lease } from './lease';
import { OwnReaders } from './own-reader';
import {
  type DispatchStream,
  type PackFrames,
  type PackSubject,
  RETRIES,
  type WorkListener,
  type WorkReader,
} from './partition-streams';
import { publishPromptly } from './publish-promptly';
import { publishWork } from './publish-work';
import type { Outgoing } from './requests';
import { readMessageInTurn } from './single-messages';
import { removeConsumers } from './remove-consumers';
import { StorageGauge } from './storage-gauge';
import { StorageShares } from './storage-shares';
import { NatsWorkReader } from './work-reader';

const PREFIX = { shared: 'packs_', own: 'workspace_' };

export function subjectOf({ name, subject }: Stream, which: PackSubject): Stream {
  return { name, subject: which === SHARED ? subject : `${subject}.${which}` };
}

/** DISPATCH: packs on their way to the delivery app. Each is also a fact, unless it is of retries. */
@Injectable()
export class Dispatch {
  private readonly readers: OwnReaders;
  private readonly ownPacks: Broadcast<WorkspaceUid>;
  private listeners?: EventEmitter;
  /** A workspace's own subject might then take the consumer that the shared one, which it waits for, needs. */
  private accountLimitsConsumers = false;

  constructor(
    private readonly broker: Broker,
    private readonly storage: StorageGauge,
    private readonly shares: StorageShares,
  ) {
    this.readers = new OwnReaders(broker);
    this.ownPacks = new Broadcast(broker, 'packs');
  }

  /**
   * Sends one workspace's deliveries for a caller who is waiting, and resolves to their place in FACTS.
   * The work goes first, so that a failure never leaves a logged delivery that nothing will send.
   * A caller who has many packs to send names their workspace as `alone`, so that they delay no other.
   */
  async send(pack: Pack, alone: WorkspaceUid = SHARED): Promise<FactPosition> {
    const frame = encodePack(pack);
    if (frame.length > this.broker.maxMessageBytes && pack.deliveries.length > 1) {
      const half = pack.deliveries.length >> 1;
      await this.send({ ...pack, deliveries: pack.deliveries.slice(0, half) }, alone);
      return this.send({ ...pack, decisions: [], deliveries: pack.deliveries.slice(half) }, alone);
    }
    const [first] = pack.deliveries;
    const store = (): Promise<FactPosition> => this.store(pack, frame, alone);
    return first ? this.shares.ifRoom(first.delivery.workspace, store) : store();
  }

  private store(pack: Pack, frame: Buffer, alone: WorkspaceUid): Promise<FactPosition> {
    const partition = partitionOfFact(pack, this.broker.partitions);
    const work = hasWork(pack) ? [subjectOf(this.broker.namespace.dispatch(partition), alone)] : [];
    const facts = this.broker.namespace.facts(partition);
    return this.storage.ifRoom({ streams: [...work, facts], bytes: frame.length }, async () => {
      for (const { subject } of work) await publishPromptly(this.broker, subject, frame);
      if (alone !== SHARED) this.ownPacks.send(alone);
      return {
        partition,
        sequence: (await publishPromptly(this.broker, facts.subject, frame)).seq,
      };
    });
  }

  /** For a lease's holder. Each call waits out any outage, for as long as the lease lasts. */
  of(partition: number, lease: Lease): DispatchStream {
    const { broker } = this;
    const packs = this.broker.namespace.dispatch(partition);
    const { name: stream } = packs;
    const persist = <Result>(action: () => Promise<Result>): Promise<Result> =>
      broker.persist(action, lease.signal);
    return {
      add: (pack, workspace) => this.add(partition, workspace, pack, lease),
      hasRoomForRetries: () => (this.storage.roomIn(packs)?.free ?? Infinity) > 0,
      addRetries: (pack) => this.addRetries(partition, pack, lease),
      takeOver: async (): Promise<void> => {
        const remove = (prefix: string): Promise<void> =>
          persist(() => removeConsumers(broker, { stream, prefix }, lease));
        const [account] = await Promise.all([
          persist(() => broker.manager.getAccountInfo()),
          ...Object.values(PREFIX).map(remove),
        ]);
        this.accountLimitsConsumers = [account, ...Object.values(account.tiers ?? {})].some(
          ({ limits }) => limits.max_consumers > 0,
        );
      },
      read: (subject, listener) => this.read(partition, subject, lease, listener),
      sizes: () => persist(() => this.sizes(partition)),
      nextShared: (after) => persist(() => this.nextShared(partition, after)),
      onOwnPack: (listener) => this.onOwnPack(partition, listener),
    };
  }

  private async add(
    partition: number,
    workspace: WorkspaceUid,
    { work, fact }: PackFrames,
    lease: Lease,
  ): Promise<void> {
    const facts = this.broker.namespace.facts(partition);
    const streams = work
      ? [subjectOf(this.broker.namespace.dispatch(partition), workspace), facts]
      : [facts];
    const bytes = Math.max(sizeOf(work ?? []), fact.length);
    const frameFor = (stream: Stream): Outgoing => (work && stream !== facts ? work : fact);
    await this.storage.whenRoom({ stage: 'fanout', streams, bytes, signal: lease.signal }, () =>
      Promise.all(
        streams.map((stream) => publishWork(this.broker, stream, frameFor(stream), lease)),
      ),
    );
    if (!work || workspace === SHARED) return;
    this.shares.backlogs.grow(workspace, 'packs', sizeOf(work));
    this.ownPacks.send(workspace);
  }

  private async addRetries(partition: number, pack: Buffer, lease: Lease): Promise<number> {
    const stream = subjectOf(this.broker.namespace.dispatch(partition), RETRIES);
    const write = { streams: [stream], bytes: pack.length, signal: lease.signal };
    // It waits for the whole store as a queue does, but may use the last part of a stream with a size.
    return this.storage.whenRoom({ ...write, streams: [], stage: 'queues' }, () =>
      this.storage.whenItFits(write, () => this.readers.write(stream, pack, lease)),
    );
  }

  private read(
    partition: number,
    which: PackSubject,
    lease: Lease,
    listener: WorkListener,
  ): WorkReader {
    const { name: stream, subject } = subjectOf(this.broker.namespace.dispatch(partition), which);
    if (which === SHARED) {
      const source = { stream, subject, prefix: PREFIX.shared };
      return new NatsWorkReader(this.broker, source, lease, listener);
    }
    const workspace = which === RETRIES ? SHARED : which;
    const source = { stream, subject, prefix: `${PREFIX.own}${which}_`, workspace };
    // Retries are written here too, so their reader is given them unread, and needs no consumer.
    return this.readers.read(
      { ...source, isDirectOnly: which === RETRIES || this.accountLimitsConsumers },
      lease,
      listener,
    );
  }

  /** How many packs each workspace has on its own subject, and `SHARED` on the shared one. */
  async sizes(partition: number): Promise<Map<WorkspaceUid, number>> {
    const { name, subject } = this.broker.namespace.dispatch(partition);
    const { subjects = {} } = await this.broker.stateOf(name, '>');
    const sizes = Object.entries(subjects).map(
      ([found, packs]) => [Number(found.slice(subject.length + 1)) as WorkspaceUid, packs] as const,
    );
    return new Map(sizes.filter(([workspace]) => Number.isSafeInteger(workspace)));
  }

  /** The end of the stream is asked for first, so that nothing up to it can be missed. */
  private async nextShared(partition: number, after: number): Promise<number> {
    const { name, subject } = this.broker.namespace.dispatch(partition);
    const { last_seq } = await this.broker.stateOf(name);
    const query = { seq: after + 1, next_by_subj: subject };
    return (await readMessageInTurn(this.broker, SHARED, name, query))?.sequence ?? last_seq + 1;
  }

  private onOwnPack(partition: number, listener: (workspace: WorkspaceUid) => void): () => void {
    const listeners = (this.listeners ??= this.listen());
    listeners.on(String(partition), listener);
    return () => listeners.off(String(partition), listener);
  }

  private listen(): EventEmitter {
    const listeners = new EventEmitter();
    this.ownPacks.listen((workspace) => {
      const partition = this.broker.partitionOf(workspace);
      this.readers.hint(subjectOf(this.broker.namespace.dispatch(partition), workspace).subject);
      listeners.emit(String(partition), workspace);
    });
    return listeners;
  }
}
