import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Settings } from '@hookjet/settings';
import { Log, Metrics } from '@hookjet/telemetry';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { Broadcast } from './broadcast';
import { Broker } from './broker';
import type { Lease, LeasedWork } from './lease';
import { LeaseHolder } from './lease-holder';

const asToken = (text: string): string => text.replace(/[^\w-]/g, '_');

/** Spreads each role's slots evenly over the processes that want them. */
@Injectable()
export class Leases implements BeforeApplicationShutdown {
  private readonly holders = new Map<string, LeaseHolder>();
  private readonly changes: Broadcast<string>;
  private readonly companions: LeasedWork[] = [];
  private member = asToken(`${hostname()}-${randomBytes(4).toString('hex')}`);
  private stopping?: Promise<unknown>;

  constructor(
    private readonly broker: Broker,
    private readonly settings: Settings,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.changes = new Broadcast(broker, 'leases');
    this.changes.listen((role) => this.holders.get(role)?.lookNow());
    broker.onConnected(() => this.holders.forEach((holder) => holder.lookNow()));
    const held: Gauge<'role'> = new Gauge({
      name: 'hookjet_partitions_held',
      help: 'Leases that this process holds, by role.',
      labelNames: ['role'],
      registers: [metrics.registry],
      collect: (): void => {
        held.reset();
        this.holders.forEach(({ size }, role) => held.set({ role }, size));
      },
    });
  }

  /**
   * For a process that can prove that no other of this name is alive. It then takes over what its
   * predecessor held at once, without waiting for the leases to run out. Call it before `hold`.
   */
  claimName(name: string): void {
    this.member = asToken(name);
  }

  /** Has work whose leases are held elsewhere, as by another thread, stop when these are given up. */
  handOverWith(work: LeasedWork): void {
    this.companions.push(work);
  }

  /** Competes for `slots` leases, once NATS is there. They are handed over at a stop. */
  hold(role: string, slots: number, work: (slot: number, lease: Lease) => LeasedWork): LeasedWork {
    const stop = async (): Promise<void> => {
      await (this.stopping ?? this.holders.get(role)?.stop());
      this.holders.delete(role);
    };
    if (this.stopping) return { stop };
    const announce = (): void => this.changes.send(role);
    const holder = new LeaseHolder(
      this.broker,
      this.log,
      { name: role, slots, member: this.member, work, announce },
      this.settings.leaseTtl,
    );
    this.holders.set(role, holder);
    if (this.broker.connected) holder.lookNow();
    return { stop };
  }

  async beforeApplicationShutdown(): Promise<void> {
    const all = [...this.holders.values(), ...this.companions];
    await (this.stopping ??= Promise.all(all.map((each) => each.stop())));
  }
}
