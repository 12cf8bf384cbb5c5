import type { HeldStream, SetAsideStream, StoredMessage } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import { kindOf } from '@hookjet/errors';
import { collapse, collapseKeyIn } from '@hookjet/payload';
import type { Profile } from '@hookjet/profiles';
import {
  type AcceptedEvent,
  decodeHeld,
  encodeHeld,
  type HeldEvent,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import type { Faults } from '@hookjet/telemetry';
import type { RoutingSettings } from '../ports';
import type { PackWriter } from '../recording/pack-writer';
import { decide, type Router, type Verdict } from '../routing/router';

/** Looking walks over every window, so it is not done for every batch. */
const LOOK_INTERVAL_MS = 50;
const PAUSE_AFTER_FAULT_MS = 30_000;

/** Where an event stood in EVENTS: its message, and its place in that message. */
type Place = HeldEvent['place'];

interface Member {
  /** Its sequence in HELD. */
  readonly stored: number;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly place: Place;
}

/** The events that go out as one. Only this index is in memory; they themselves are in HELD. */
interface Window {
  readonly key: string;
  readonly workspace: WorkspaceUid;
  readonly dueAt: number;
  members: Member[];
  /** A fault of ours kept it from closing, which is not tried again before this. */
  faultyUntil?: number;
}

interface Collapsing {
  /** With its collapse key, even if the producer gave none. */
  readonly event: AcceptedEvent;
  readonly windowMs: number;
}

interface Dependencies {
  readonly clock: Clock;
  readonly held: HeldStream;
  readonly setAside: SetAsideStream;
  readonly earlier: RoutingSettings['earlier'];
  readonly router: Router;
  readonly writer: PackWriter;
  readonly faults: Pick<Faults, 'report'>;
}

const compare = (a: Place, b: Place): number => a[0] - b[0] || a[1] - b[1];
const keyOf = ({ head }: AcceptedEvent): string =>
  JSON.stringify([head.workspace, head.type, head.collapseKey]);

/** Undefined for an event that goes out at once: it is neither to be held nor a retraction. */
export function collapsingOf(event: AcceptedEvent, profile: Profile): Collapsing | undefined {
  const { head, data } = event;
  if (head.again?.endpoints) return undefined;
  if (head.retract) return { event, windowMs: 0 };
  const type = profile.eventTypes?.get(head.type);
  if (!type?.collapseWindow) return undefined;
  const collapseKey = head.collapseKey ?? (type.collapseBy && collapseKeyIn(data, type.collapseBy));
  if (!collapseKey) return undefined;
  return { event: { ...event, head: { ...head, collapseKey } }, windowMs: type.collapseWindow };
}

/** Holds events through their collapse window. Any step may be repeated after a crash. */
export class CollapseWindows {
  /** A later release's events are in HELD, and stay there for an owner that can read them. */
  hasNewer = false;
  private readonly byKey = new Map<string, Window[]>();
  private lookAt = 0;

  constructor(private readonly uses: Dependencies) {}

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  async load(): Promise<void> {
    for await (const message of this.uses.held.all()) {
      const held = await this.decode(message);
      if (held) this.index(held, message.sequence);
    }
  }

  add({ event, windowMs }: Collapsing, place: Place): Promise<void> {
    return event.head.retract ? this.retract(event, place) : this.hold(event, place, windowMs);
  }

  /** The windows that ended before `time`, oldest first. */
  due(time: number): Window[] {
    const now = this.uses.clock.now();
    if (now < this.lookAt) return [];
    this.lookAt = now + LOOK_INTERVAL_MS;
    return [...this.byKey.values()]
      .flat()
      .filter(({ dueAt, faultyUntil = 0 }) => dueAt <= time && faultyUntil <= now)
      .sort((a, b) => a.dueAt - b.dueAt);
  }

  /** Sends a window's events as their last one. A deleted workspace's are just dropped. */
  async close(window: Window, workspace: WorkspaceSnapshot | null): Promise<void> {
    const { writer, faults, clock } = this.uses;
    try {
      if (workspace) await this.send(window, workspace);
      await this.remove(window, window.members);
    } catch (error) {
      writer.discard();
      if (faults.report(error, 'held events could not be sent') === 'outage') return;
      window.faultyUntil = clock.now() + PAUSE_AFTER_FAULT_MS;
    }
  }

  private async hold(event: AcceptedEvent, place: Place, windowMs: number): Promise<void> {
    const { acceptance } = event.head;
    const windows = this.byKey.get(keyOf(event)) ?? [];
    if (!windows.some(({ members }) => members.some((each) => each.acceptance === acceptance))) {
      const acceptedAt = timeOf(acceptance);
      const dueAt = windows.find((each) => acceptedAt < each.dueAt)?.dueAt ?? acceptedAt + windowMs;
      const held = { event, place, dueAt };
      this.index(held, await this.uses.held.add(encodeHeld(held)));
    }
    this.uses.writer.add(decide(event, { outcome: 'held' }));
  }

  /** Drops what was held when the retraction came; after a crash, later events may be held too. */
  private async retract(retraction: AcceptedEvent, place: Place): Promise<void> {
    const retractedAt = timeOf(retraction.head.acceptance);
    this.uses.writer.add(decide(retraction, { outcome: 'retracted' }));
    const window = this.byKey.get(keyOf(retraction))?.find(({ dueAt }) => retractedAt < dueAt);
    if (!window) return;
    const dropped = window.members.filter((each) => compare(each.place, place) < 0);
    for await (const event of this.read(dropped)) await this.log(event, { outcome: 'retracted' });
    await this.remove(window, dropped);
  }

  private async send({ members }: Window, current: WorkspaceSnapshot): Promise<void> {
    const { earlier, router, writer } = this.uses;
    const last = members.at(-1);
    if (!last) return;
    const [sequence] = last.place;
    const workspace = await earlier.load(current, { sequence, stamp: last.acceptance });
    let merged: AcceptedEvent | undefined;
    for await (const event of this.read(members)) {
      merged = collapse(merged ? [merged, event] : [event]);
      if (event.head.acceptance === last.acceptance) continue;
      await this.log(event, { outcome: 'collapsed', collapsedInto: last.id });
    }
    for (const item of merged ? router.route({ event: merged, sequence, workspace }) : []) {
      writer.add(item);
      if (writer.isFull) await writer.flush();
    }
  }

  private index({ event, place, dueAt }: HeldEvent, stored: number): void {
    const { workspace, acceptance, id } = event.head;
    const key = keyOf(event);
    const windows = this.byKey.get(key) ?? [];
    this.byKey.set(key, windows);
    let window = windows.find((each) => each.dueAt === dueAt);
    if (!window) windows.push((window = { key, workspace, dueAt, members: [] }));
    window.members.push({ stored, acceptance, id, place });
    window.members.sort((a, b) => compare(a.place, b.place));
  }

  private async log(event: AcceptedEvent, verdict: Verdict): Promise<void> {
    const { writer } = this.uses;
    writer.add(decide(event, verdict));
    if (writer.isFull) await writer.flush();
  }

  private async *read(members: readonly Member[]): AsyncGenerator<AcceptedEvent> {
    for (const { stored } of members) {
      const message = await this.uses.held.get(stored);
      const held = message && (await this.decode(message));
      if (held) yield held.event;
    }
  }

  private async decode(message: StoredMessage): Promise<HeldEvent | undefined> {
    try {
      return decodeHeld(message.data);
    } catch (error) {
      if (kindOf(error) === 'newer_record') return void (this.hasNewer = true);
      await this.uses.setAside.add(message, error);
      await this.uses.held.remove(message.sequence);
      return undefined;
    }
  }

  /** Oldest first: if this is cut short, what is left still goes out as the same last event. */
  private async remove(window: Window, members: readonly Member[]): Promise<void> {
    await this.uses.writer.flush();
    for (const { stored } of members) await this.uses.held.remove(stored);
    window.members = window.members.slice(members.length);
    const left = this.byKey.get(window.key)?.filter((each) => each.members.length > 0) ?? [];
    if (left.length > 0) this.byKey.set(window.key, left);
    else this.byKey.delete(window.key);
  }
}
