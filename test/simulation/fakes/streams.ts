import type {
  Cursor,
  DispatchStream,
  Lease,
  LogMessage,
  LogReader,
  PartitionStreams,
  QueueStream,
  StateTable,
  Streams,
} from '@hookjet/broker';
import { RETRIES } from '@hookjet/broker';
import type { Timer } from '@hookjet/clock';
import type { FakePartition, Subject } from './broker';
import type { Link } from './link';
import { FakeWorkReader } from './work-reader';

/** The streams port on the fake broker. The same tests run on it and on NATS. */
export class FakeStreams implements Streams {
  constructor(private readonly link: Link) {}

  of(number: number, lease: Lease): PartitionStreams {
    const { link } = this;
    const { broker } = link;
    const partition = broker.partitions[number];
    const { events, held } = partition;
    const { slowWrites } = broker;
    const persist = <Result>(action: () => Result) => link.persist(lease, action);
    const stored = (message) => message && { ...message, stream: held.stream };
    return {
      events: {
        name: events.stream,
        read: (after, onNews) => new FakeLogReader(link, events, after, onNews),
        lastSequence: () => persist(() => events.lastSequence),
      },
      held: {
        add: (frame) => persist(() => held.append(frame)),
        get: (sequence) => persist(() => stored(held.messages.get(sequence))),
        async *all() {
          yield* await persist(() => [...held.messages.values()].map(stored));
        },
        remove: (sequence) => persist(() => void held.messages.delete(sequence)),
      },
      dispatch: this.dispatch(partition, lease),
      queues: this.queues(partition, lease),
      facts: {
        add: (frame) => link.persist(undefined, () => broker.onFact(frame), slowWrites.facts),
      },
      setAside: { add: (message) => persist(() => broker.onSetAside(message)) },
      state: { table: (name) => this.table(partition.table(name), lease) },
      storage: {
        report: () => undefined,
        waiveShares: () => undefined,
        hasRoomForPacks: (uid) => uid !== broker.fullFor,
      },
      connection: {
        maxMessageBytes: 1024 * 1024,
        modestBytes: broker.modestBytes,
        onReconnect: (listener) => link.onReconnect(listener),
      },
    };
  }

  partitionOf(workspace: number): number {
    return workspace % this.link.broker.partitions.length;
  }

  private dispatch(partition: FakePartition, lease: Lease): DispatchStream {
    const { link } = this;
    const { broker, clock } = link;
    const { packs, ownPackListeners, dispatch: shared, retries } = partition;
    const persist = <Result>(action: () => Result) => link.persist(lease, action);
    return {
      async add({ work: parts, fact }, workspace) {
        const work = parts && Buffer.concat(parts);
        const append = () => {
          broker.onPack(work);
          return partition.packsOf(workspace).append(work);
        };
        const stored = work && link.persist(lease, append, broker.slowWrites.dispatch);
        await Promise.all([stored, persist(() => broker.onFact(fact))]);
        if (work && workspace > 0 && broker.isUp)
          for (const listener of ownPackListeners) listener(workspace);
      },
      hasRoomForRetries: () => !broker.isDispatchFull,
      addRetries: (pack) =>
        link.persist(lease, () => retries.append(pack), broker.slowWrites.queues),
      takeOver: () =>
        persist(() => {
          if (lease.valid())
            for (const { consumer } of [...packs.values(), retries]) consumer?.remove();
        }),
      read: (which, listener) =>
        new FakeWorkReader(
          link,
          which === RETRIES ? retries : partition.packsOf(which),
          lease,
          listener,
        ),
      sizes: () =>
        persist(() => {
          const sizes = [...packs].map(([uid, { messages }]) => [uid, messages.size] as const);
          return new Map(sizes.filter(([, size]) => size > 0)) as never;
        }),
      nextShared: (after) =>
        persist(
          () => [...shared.messages.keys()].find((each) => each > after) ?? shared.lastSequence + 1,
        ),
      onOwnPack(listener) {
        const hear = (workspace) =>
          clock.after(broker.latency(), () => ownPackListeners.has(hear) && listener(workspace));
        ownPackListeners.add(hear);
        return () => ownPackListeners.delete(hear);
      },
    };
  }

  private queues(partition: FakePartition, lease: Lease): QueueStream {
    const { link } = this;
    const add = (address, parts) =>
      link.persist(
        lease,
        () => partition.queue(address).append(Buffer.concat(parts)),
        link.broker.slowWrites.queues,
      );
    const sizes = () =>
      [...partition.queues.values()]
        .filter(({ subject }) => subject.messages.size > 0)
        .map(({ address, subject: { messages, lastSequence } }) => ({
          ...address,
          messages: messages.size,
          atMostBytes: [...messages.values()].reduce((sum, { data }) => sum + data.length, 0),
          partitionBytes: 0,
          lastSequence,
        }));
    return {
      add,
      replace: add,
      remove: (address, sequence) =>
        link.persist(lease, () => void partition.queue(address).messages.delete(sequence)),
      read: (address, listener) =>
        new FakeWorkReader(link, partition.queue(address), lease, listener),
      takeOver: () =>
        link.persist(lease, () => {
          if (lease.valid()) partition.queues.forEach(({ subject }) => subject.consumer?.remove());
          return sizes();
        }),
      sizes: () => link.request(sizes),
      messageAfter: (address, after) =>
        link.persist(lease, () => {
          const messages = [...partition.queue(address).messages.values()];
          const next = messages.find(({ sequence }) => sequence > after);
          return next && { sequence: next.sequence, data: next.data };
        }),
    };
  }

  private table<Value>(values: Map<string, string>, lease: Lease): StateTable<Value> {
    const { link } = this;
    const writes = new Map<string, Promise<void>>();
    const write = (key: string, action: () => unknown) => {
      const before = writes.get(key) ?? Promise.resolve();
      writes.set(
        key,
        before.then(() => link.persist(lease, () => void action())),
      );
      return writes.get(key);
    };
    return {
      load: () =>
        link.persist(lease, () => new Map([...values].map(([k, json]) => [k, JSON.parse(json)]))),
      get: (key) => link.request(() => (values.has(key) ? JSON.parse(values.get(key)) : undefined)),
      put(key, value) {
        const json = JSON.stringify(value);
        return write(key, () => values.set(key, json));
      },
      delete: (key) => write(key, () => values.delete(key)),
    };
  }
}

class FakeLogReader implements LogReader {
  private buffer: LogMessage[] = [];
  private last: number;
  /** As last heard. */
  private pending?: number;
  private arriving?: Timer;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly link: Link,
    private readonly subject: Subject,
    after: Cursor | undefined,
    private readonly onNews: () => void,
  ) {
    this.last = after?.sequence ?? 0;
    subject.watchers.add(this.fetch);
    this.unsubscribe = link.onReconnect(this.fetch);
    this.fetch();
  }

  get caughtUp(): boolean {
    return this.pending === 0 && this.buffer.length === 0 && this.link.broker.isUp;
  }

  get isFarBehind(): boolean {
    return this.buffer.length > 64;
  }

  take(): LogMessage[] {
    return this.buffer.splice(0);
  }

  async close(): Promise<void> {
    this.buffer = [];
    this.arriving?.cancel();
    this.unsubscribe();
    this.subject.watchers.delete(this.fetch);
  }

  private readonly fetch = (): void => {
    const { broker, clock } = this.link;
    const { messages, stream } = this.subject;
    this.arriving ??= clock.after(broker.latency(), () => {
      this.arriving = undefined;
      if (!broker.isUp) return;
      const end = Math.min(this.subject.lastSequence, this.last + broker.random.between(1, 100));
      for (; this.last < end; this.last++) {
        const pending = this.subject.lastSequence - this.last - 1;
        this.buffer.push({ ...messages.get(this.last + 1), stream, pending });
      }
      this.pending = this.subject.lastSequence - this.last;
      if (this.pending > 0) this.fetch();
      this.onNews();
    });
  };
}
