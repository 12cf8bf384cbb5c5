import { kindOf, Outage } from '@hookjet/errors';
import { decodeFrame, encodeFrame } from '@hookjet/records';
import { Faults } from '@hookjet/telemetry';
import { Injectable } from '@nestjs/common';
import { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';
import type { Lease } from './lease';
import type { StateTable } from './partition-streams';

/** Lookups in flight while a table loads. */
const LOADED_AT_ONCE = 64;

class NatsStateTable<Value extends object> implements StateTable<Value> {
  private readonly writes = new Map<string, Promise<void>>();

  constructor(
    private readonly store: StateStore,
    private readonly prefix: string,
    private readonly lease: Lease,
  ) {}

  load(): Promise<Map<string, Value>> {
    return this.store.broker.persist(() => this.store.readAll(this.prefix), this.lease.signal);
  }

  get(key: string): Promise<Value | undefined> {
    return this.store.readOne<Value>(`${this.prefix}.${key}`).catch((error: unknown) => {
      if (kindOf(error) === 'outage') this.store.broker.noteFailure(error);
      throw error;
    });
  }

  put(key: string, value: Value): Promise<void> {
    const frame = encodeFrame(value);
    return this.write(key, (subject) => this.store.broker.publish(subject, frame));
  }

  delete(key: string): Promise<void> {
    return this.write(key, (subject) => this.store.remove(subject));
  }

  private write(key: string, action: (subject: string) => Promise<unknown>): Promise<void> {
    const attempt = (): Promise<unknown> => {
      if (!this.lease.valid()) throw new Outage('the lease has run out');
      return action(`${this.prefix}.${key}`);
    };
    const written: Promise<void> = (this.writes.get(key) ?? Promise.resolve()).then(async () => {
      const { broker } = this.store;
      const inTurn = (): Promise<unknown> =>
        broker.budgets.stateWrites.of(this.prefix).during(1, attempt);
      await broker.persist(inTurn, this.lease.signal);
      if (this.writes.get(key) === written) this.writes.delete(key);
    });
    this.writes.set(key, written);
    return written;
  }
}

/** STATE: what a partition's owner hands to the next. */
@Injectable()
export class StateStore {
  constructor(
    readonly broker: Broker,
    private readonly faults: Faults,
  ) {}

  table<Value extends object>(name: string, partition: number, lease: Lease): StateTable<Value> {
    return new NatsStateTable(
      this,
      `${this.broker.namespace.state.subject}.${name}.${partition}`,
      lease,
    );
  }

  /** One value, for someone who does not own the partition. */
  read<Value>(name: string, partition: number, key: string): Promise<Value | undefined> {
    return this.readOne(`${this.broker.namespace.state.subject}.${name}.${partition}.${key}`);
  }

  readTable<Value>(name: string, partition: number): Promise<Map<string, Value>> {
    return this.readAll(`${this.broker.namespace.state.subject}.${name}.${partition}`);
  }

  /** One value that has no owner. It fails fast if the broker is away. */
  async write(name: string, partition: number, key: string, value: object): Promise<void> {
    await this.broker.publish(
      `${this.broker.namespace.state.subject}.${name}.${partition}.${key}`,
      encodeFrame(value),
    );
  }

  /** One value that cannot be read must not stop a partition, so it is reported and left out. */
  async readAll<Value>(prefix: string): Promise<Map<string, Value>> {
    const state = await this.broker.stateOf(this.broker.namespace.state.name, `${prefix}.*`);
    const subjects = Object.keys(state.subjects ?? {});
    const values = new Map<string, Value>();
    const load = async (subject: string): Promise<void> => {
      const value = await this.readOne<Value>(subject).catch((error: unknown) => {
        const kind = this.faults.report(error, 'stored state is left out', { subject });
        if (kind === 'outage') throw error;
      });
      if (value !== undefined) values.set(subject.slice(prefix.length + 1), value);
    };
    while (subjects.length > 0) await Promise.all(subjects.splice(0, LOADED_AT_ONCE).map(load));
    return values;
  }

  async remove(subject: string): Promise<void> {
    await this.broker.manager.streams.purge(this.broker.namespace.state.name, { filter: subject });
  }

  async readOne<Value>(subject: string): Promise<Value | undefined> {
    const stored = await this.broker.manager.streams
      .getMessage(this.broker.namespace.state.name, { last_by_subj: subject })
      .catch(ignoring(JetStreamCode.noMessage));
    return stored && decodeFrame<Value>(Buffer.from(stored.data)).head;
  }
}
