import type { HeldMessage } from '@hookjet/broker';
import { kindOf } from '@hookjet/errors';
import { collapse } from '@hookjet/payload';
import {
  type AcceptedEvent,
  decodeHeld,
  encodeHeld,
  type HeldEvent,
  type Stamp,
  timeOf,
  type WorkspaceUid,
} from '@hookjet/records';
import type { Assignment } from './assignment';
import { decide, type Verdict } from './decision';
import type { PackWriter } from './pack-writer';

/** Where an event stood in EVENTS: its message, and its place in that message. */
export type Place = HeldEvent['place'];

interface Member {
  readonly stored: number;
  readonly acceptance: Stamp;
  readonly id: string;
  readonly place: Place;
}

/** The events that go out as one. Only this index is in memory; they themselves are in HELD. */
export interface Group {
  readonly key: string;
  readonly workspace: WorkspaceUid;
  readonly dueAt: number;
  members: Member[];
  /** A fault of ours stopped its release, which is not tried again before this. */
  faultyUntil?: number;
}

const compare = (a: Place, b: Place): number => a[0] - b[0] || a[1] - b[1];
const keyOf = ({ head }: AcceptedEvent): string =>
  JSON.stringify([head.workspace, head.type, head.collapseKey]);

/** Holds events through their collapse window. Any step may be repeated after a crash. */
export class Holds {
  /** A later release's events are in HELD, and stay there for an owner that can read them. */
  hasNewer = false;
  private readonly byKey = new Map<string, Group[]>();

  constructor(
    private readonly assignment: Assignment,
    private readonly writer: PackWriter,
  ) {}

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  async load(): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    this.byKey.clear();
    for await (const message of streams.held.all(partition, lease)) {
      const held = await this.decode(message);
      if (held) this.index(held, message.sequence);
    }
  }

  async hold(event: AcceptedEvent, place: Place, window: number): Promise<void> {
    const { streams, partition, lease } = this.assignment;
    const { acceptance } = event.head;
    const groups = this.byKey.get(keyOf(event)) ?? [];
    if (!groups.some(({ members }) => members.some((each) => each.acceptance === acceptance))) {
      const acceptedAt = timeOf(acceptance);
      const dueAt = groups.find((each) => acceptedAt < each.dueAt)?.dueAt ?? acceptedAt + window;
      const held = { event, place, dueAt };
      this.index(held, await streams.held.add(partition, encodeHeld(held), lease));
    }
    this.writer.add(decide(event, { outcome: 'held' }));
  }

  /** Drops what was held when the retraction came; after a crash, later events may be held too. */
  async retract(retraction: AcceptedEvent, place: Place): Promise<void> {
    const retractedAt = timeOf(retraction.head.acceptance);
    this.writer.add(decide(retraction, { outcome: 'retracted' }));
    const group = this.byKey.get(keyOf(retraction))?.find(({ dueAt }) => retractedAt < dueAt);
    if (!group) return;
    const dropped = group.members.filter((each) => compare(each.place, place) < 0);
    for await (const event of this.read(dropped)) await this.log(event, { outcome: 'retracted' });
    await this.remove(group, dropped);
  }

  /** The groups whose window closed before `time`, oldest first. */
  due(time: number): Group[] {
    return [...this.byKey.values()]
      .flat()
      .filter(({ dueAt, faultyUntil = 0 }) => dueAt <= time && faultyUntil <= Date.now())
      .sort((a, b) => a.dueAt - b.dueAt);
  }

  /** Sends a group as its last event. A deleted workspace's is just dropped. */
  async release(group: Group): Promise<void> {
    const { directory, earlier } = this.assignment;
    const last = group.members.at(-1);
    const now = await directory.load(group.workspace);
    const workspace =
      now && last && (await earlier.load(now, { sequence: last.place[0], stamp: last.acceptance }));
    let merged: AcceptedEvent | undefined;
    for await (const event of this.read(workspace ? group.members : [])) {
      merged = collapse(merged ? [merged, event] : [event]);
      if (event.head.acceptance === last?.acceptance) continue;
      await this.log(event, { outcome: 'collapsed', collapsedInto: last?.id });
    }
    if (merged && last && workspace) {
      const routing = { event: merged, sequence: last.place[0], workspace };
      for (const item of this.assignment.router.route(routing)) {
        this.writer.add(item);
        if (this.writer.full) await this.writer.flush();
      }
    }
    await this.remove(group, group.members);
  }

  private index({ event, place, dueAt }: HeldEvent, stored: number): void {
    const { workspace, acceptance, id } = event.head;
    const key = keyOf(event);
    const groups = this.byKey.get(key) ?? [];
    this.byKey.set(key, groups);
    let group = groups.find((each) => each.dueAt === dueAt);
    if (!group) groups.push((group = { key, workspace, dueAt, members: [] }));
    group.members.push({ stored, acceptance, id, place });
    group.members.sort((a, b) => compare(a.place, b.place));
  }

  private async log(event: AcceptedEvent, verdict: Verdict): Promise<void> {
    this.writer.add(decide(event, verdict));
    if (this.writer.full) await this.writer.flush();
  }

  private async *read(members: readonly Member[]): AsyncGenerator<AcceptedEvent> {
    const { streams, lease } = this.assignment;
    for (const { stored } of members) {
      const message = await streams.held.get(stored, lease);
      const held = message && (await this.decode(message));
      if (held) yield held.event;
    }
  }

  private async decode(message: HeldMessage): Promise<HeldEvent | undefined> {
    const { streams, lease } = this.assignment;
    try {
      return decodeHeld(message.data);
    } catch (error) {
      if (kindOf(error) === 'newer_record') return void (this.hasNewer = true);
      await streams.setAside.keep(message, error, lease.signal);
      await streams.held.remove(message.sequence, lease);
      return undefined;
    }
  }

  /** Oldest first: if this is cut short, what is left still goes out as the same last event. */
  private async remove(group: Group, members: readonly Member[]): Promise<void> {
    const { streams, lease } = this.assignment;
    await this.writer.flush();
    for (const { stored } of members) await streams.held.remove(stored, lease);
    group.members = group.members.slice(members.length);
    const left = this.byKey.get(group.key)?.filter((each) => each.members.length > 0) ?? [];
    if (left.length > 0) this.byKey.set(group.key, left);
    else this.byKey.delete(group.key);
  }
}
