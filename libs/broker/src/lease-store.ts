import { headers, millis } from 'nats';
import type { Broker } from './broker';
import { ignoring, JetStreamCode } from './errors';

export interface LeaseListing {
  /** How long the broker keeps a lease, whatever this process's own setting says. */
  readonly ttl: number;
  readonly members: readonly string[];
  readonly taken: ReadonlySet<number>;
}

/**
 * One role's keys in the lease bucket. On a cluster two updates of one revision can both succeed,
 * and so can two creates after a delete; so only the holder updates, and it releases by purging.
 */
export class LeaseStore {
  private readonly prefix: string;

  constructor(
    private readonly broker: Broker,
    role: string,
  ) {
    this.prefix = `${this.broker.namespace.leases.subject}.${role}`;
  }

  async list(): Promise<LeaseListing> {
    const { config, state } = await this.broker.manager.streams.info(
      this.broker.namespace.leases.name,
      {
        subjects_filter: `${this.prefix}.>`,
      },
    );
    const keys = Object.keys(state.subjects ?? {}).map((key) => key.slice(this.prefix.length + 1));
    const named = (kind: string): string[] =>
      keys.filter((key) => key.startsWith(kind)).map((key) => key.slice(kind.length));
    return {
      ttl: millis(config.max_age),
      members: named('member.'),
      taken: new Set(named('slot.').map(Number)),
    };
  }

  async join(member: string): Promise<void> {
    await this.broker.publish(`${this.prefix}.member.${member}`, Buffer.from(member));
  }

  async leave(member: string): Promise<void> {
    const filter = `${this.prefix}.member.${member}`;
    await this.broker.manager.streams.purge(this.broker.namespace.leases.name, { filter });
  }

  /** Resolves to the new sequence, or to nothing if the key is not at `expected` (0: absent). */
  async write(slot: number, holder: string, expected: number): Promise<number | undefined> {
    const condition = headers();
    condition.set('Nats-Expected-Last-Subject-Sequence', String(expected));
    const stored = await this.broker
      .publish(this.key(slot), Buffer.from(holder), condition)
      .catch(ignoring(JetStreamCode.wrongLastSequence));
    return stored?.seq;
  }

  async read(slot: number): Promise<{ holder: string; sequence: number } | undefined> {
    const stored = await this.broker.manager.streams
      .getMessage(this.broker.namespace.leases.name, { last_by_subj: this.key(slot) })
      .catch(ignoring(JetStreamCode.noMessage));
    return stored && { holder: stored.string(), sequence: stored.seq };
  }

  /** Purges no further than `sequence`, so a successor's lease is never touched. */
  async release(slot: number, sequence: number): Promise<void> {
    const request = { filter: this.key(slot), seq: sequence + 1 };
    await this.broker.manager.streams.purge(this.broker.namespace.leases.name, request);
  }

  private key(slot: number): string {
    return `${this.prefix}.slot.${slot}`;
  }
}
