import type { LeasedWork } from '@hookjet/broker';
import { DeliveryProcess } from '@hookjet/delivery';
import { kindOf } from '@hookjet/errors';
import { FanoutProcess } from '@hookjet/fanout';
import { HttpSender } from '@hookjet/sender';
import { Registry } from 'prom-client';
import { workspaceOf } from './customers';
import { ProcessClock } from './fakes/clock';
import { LeaseMember } from './fakes/leases';
import { Link } from './fakes/link';
import { FakeSettings } from './fakes/settings';
import { FakeStreams } from './fakes/streams';
import type { World } from './world';

const tracing = { enabled: false, record: () => undefined };
const log = { debug: () => undefined, isLevelEnabled: () => false };

/** One process, with the real fan-out, delivery and sender on fake ports. */
export class Replica {
  readonly clock: ProcessClock;
  readonly settings: FakeSettings;
  readonly registry = new Registry();
  readonly delivery: DeliveryProcess;
  /** The endpoint to which sending throws. */
  brokenEndpoint?: number;
  private readonly members: LeaseMember[];

  constructor(private readonly world: World) {
    const { timeline, random, broker, database, receivers, leases, limits } = world;
    const clock = (this.clock = new ProcessClock(timeline, random));
    const settings = (this.settings = new FakeSettings(database, world.log, clock, random));
    const link = new Link(broker, clock);
    const streams = new FakeStreams(link);
    const { registry } = this;
    const faults = {
      report(error: unknown, consequence: string) {
        if (kindOf(error) !== 'outage') world.reported.push({ error, consequence });
        return kindOf(error);
      },
    };
    const egress = receivers.egressFor(this);
    const sender = new HttpSender({ clock, egress, faults, log, tracing });
    const { earlier, banLookup } = settings;
    const fanout = new FanoutProcess(
      { clock, streams, settings: { current: settings, earlier, banLookup } },
      limits,
      { registry, faults, tracing },
    );
    const ports = { clock, streams, settings, banLookup, sender };
    this.delivery = new DeliveryProcess(ports, limits, { registry, faults });
    this.members = [
      new LeaseMember(leases.fanout, link, (slot, lease) => this.noted(fanout.take(slot, lease))),
      new LeaseMember(leases.delivery, link, (slot, lease) =>
        this.noted(this.delivery.take(slot, lease)),
      ),
    ];
  }

  owns(endpoint: number): boolean {
    const [, delivery] = this.members;
    return delivery.owns(workspaceOf(endpoint) % this.world.broker.partitions.length);
  }

  /** A clean stop. Like the real process, it exits anyway five seconds after its time is up. */
  async stop(): Promise<void> {
    const stopped = Promise.all(this.members.map((member) => member.stop()));
    await Promise.race([stopped, this.world.timeline.sleep(this.world.limits.stopTimeout + 5000)]);
    this.crash();
  }

  crash(): void {
    this.clock.isDead = true;
  }

  freeze(ms: number): void {
    this.clock.thawsAt = this.clock.now() + ms;
  }

  private noted(work: LeasedWork): LeasedWork {
    const note = () => this.world.handovers.push(this.clock.now());
    note();
    return { stop: () => (note(), work.stop()), drain: work.drain };
  }
}
