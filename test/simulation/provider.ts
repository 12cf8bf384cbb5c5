import {
  type AcceptedEvent,
  decodeEventsRecord,
  deliveryId,
  encodeEventsRecord,
  encodePack,
  type Stamp,
  type WorkspaceUid,
} from '@hookjet/records';
import { BYSTANDER, IMPORTERS, WORKSPACES } from './customers';
import type { World } from './world';

const TYPES = ['order.placed', 'order.placed', 'order.paid', 'order.paid', 'note.edited'];
export const PEOPLE = 3;
/** For everyone, and neither held nor a retraction. */
export const PLAIN = {
  type: 'order.paid',
  collapseKey: undefined,
  retract: undefined,
  audience: undefined,
};

/** The provider's side: its services publish, and its people retry things. */
export class Provider {
  private events = 0;

  constructor(private readonly world: World) {}

  /** One message, as the API would store it. */
  publish(
    count: number,
    workspace = this.world.random.pick(WORKSPACES),
    head?: Partial<AcceptedEvent['head']>,
  ): void {
    const { broker, timeline, published } = this.world;
    if (!broker.isUp) return;
    const events = Array.from({ length: count }, () => this.newEvent(workspace));
    for (const event of events) Object.assign(event.head, head);
    const frame = encodeEventsRecord({ kind: 'events', events });
    const sequence = broker.partitionOf(workspace).events.append(frame);
    for (const event of events) published.set(event.head.id, { event, sequence, at: timeline.now });
  }

  /** Far more than a workspace's share. */
  flood(workspace: WorkspaceUid, messages = 6): void {
    this.world.tell(`workspace ${workspace} publishes a flood`);
    for (let left = messages; left > 0; left--) this.publish(5, workspace, PLAIN);
  }

  /** The last event comes while the workspace may be heavy still, or light again. */
  async runImport(): Promise<void> {
    const { random, timeline } = this.world;
    const workspace = random.pick(IMPORTERS);
    this.flood(workspace);
    // While the flood is being fanned out, or once it is in packs.
    await timeline.sleep(random.between(20, 500));
    this.publish(1, BYSTANDER, PLAIN);
    await timeline.sleep(random.between(500, 3000));
    this.publish(1, workspace, PLAIN);
  }

  /** Like the API's retry route, for a first delivery that has failed. */
  retryByHand(): void {
    const { broker, database, log, random, timeline } = this.world;
    const failed = [...log.deliveries.values()].filter(
      ({ state, delivery }) => /failed|dead/.test(state) && delivery.stamp === delivery.acceptance,
    );
    if (failed.length === 0 || !broker.isUp) return;
    const { delivery, attemptCount } = random.pick(failed);
    const { revision, endpoints } = database.latest(delivery.workspace);
    const packed = log.packed.find((each) => deliveryId(each.delivery) === deliveryId(delivery));
    if (!endpoints.get(delivery.endpoint)?.active || !packed) return;
    const progress = { attempt: attemptCount + 1, step: 0, runStartedAt: timeline.now };
    const body = this.world.loggedBody(packed);
    const deliveries = [{ delivery, progress, revision, body, manual: true, once: true }];
    const frame = encodePack({ kind: 'pack', sharedRevision: 0, decisions: [], deliveries });
    broker.partitionOf(delivery.workspace).dispatch.append(frame);
    broker.onFact(frame);
    this.world.retriesByHand.push({ deliveryId: deliveryId(delivery), at: timeline.now });
    this.world.tell(`${delivery.eventId} to endpoint ${delivery.endpoint} is retried by hand`);
  }

  /** Like `hookjet set-aside retry`, for events that met a bug. */
  retrySetAside(data: Buffer, sequence: number): void {
    const record = decodeEventsRecord(data);
    if (record.kind !== 'events') return;
    const events = record.events.map((event) => ({
      ...event,
      head: { ...event.head, again: event.head.again ?? { sequence } },
    }));
    for (const { head } of events) this.world.reordered.add(head.id);
    const { events: stream } = this.world.broker.partitionOf(events[0].head.workspace);
    stream.append(encodeEventsRecord({ kind: 'events', events }));
  }

  private newEvent(workspace: WorkspaceUid): AcceptedEvent {
    const { random, timeline } = this.world;
    const number = ++this.events;
    const hex = (value: number, digits: number) => value.toString(16).padStart(digits, '0');
    const type = random.pick(TYPES);
    const collapses = type === 'note.edited';
    const head = {
      workspace,
      acceptance: `${hex(timeline.now, 12)}${hex(number, 20)}` as Stamp,
      id: `event-${number}`,
      type,
      occurredAt: timeline.now,
      reference: `person-${number % PEOPLE}`,
      // Every simulated endpoint is a workspace's, so these must reach none.
      audience: number % 23 === 0 ? ('recipients' as const) : undefined,
      collapseKey: collapses ? random.pick(['a', 'b']) : undefined,
      retract: (collapses && random.chance(0.1)) || undefined,
    };
    return { head, data: Buffer.from(JSON.stringify({ number })), recipients: [] };
  }
}
