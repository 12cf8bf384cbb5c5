import type { HeldStream, SetAsideStream, StoredMessage } from '@hookjet/broker';
import type { Clock } from '@hookjet/clock';
import type { WorkspaceSnapshot } from '@hookjet/directory';
import { kindOf } from '@hookjet/errors';
import { collapse, collapseKeyIn } from '@hookjet/payload';
import type { Bans } from '@hookjet/policy';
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
import type { WorkspaceLookup } from '../intake/workspace-lookup';
import { decide, type Router } from '../routing/router';
import type { Mark, Step } from '../routing/steps';

/** Looking walks over every window, so it is not done for every batch. */
const LOOK_INTERVAL_MS = 50;
const PAUSE_AFTER_FAULT_MS = 30_000;
/** The mark of a window that has been sent, and is being removed. */
export const ALL_SENT = Number.MAX_SAFE_INTEGER;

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
export interface Window {
  readonly key: string;
  readonly workspace: WorkspaceUid;
  readonly dueAt: number;
  members: Member[];
  /** It is not due before this either: it is being closed, or a fault of ours kept it from that. */
  restsUntil: number;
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
  readonly workspaces: WorkspaceLookup;
  readonly router: Router;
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
  /** Each workspace's windows that are to be closed in its next turns. */
  private readonly closing = new Map<WorkspaceUid, Window[]>();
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

  add({ event, windowMs }: Collapsing, place: Place): AsyncGenerator<Step> {
    return event.head.retract ? this.retract(event, place) : this.hold(event, place, windowMs);
  }

  holds(acceptance: string): boolean {
    const windows = [...this.byKey.values()].flat();
    return windows.some(({ members }) => members.some((each) => each.acceptance === acceptance));
  }

  /** The windows that have ended, oldest first. */
  due(): Window[] {
    const now = this.uses.clock.now();
    if (this.isEmpty || now < this.lookAt) return [];
    this.lookAt = now + LOOK_INTERVAL_MS;
    return [...this.byKey.values()]
      .flat()
      .filter(({ dueAt, restsUntil }) => Math.max(dueAt, restsUntil) <= now)
      .sort((a, b) => a.dueAt - b.dueAt);
  }

  willClose(window: Window): void {
    window.restsUntil = Infinity;
    if (!this.closing.get(window.workspace)?.push(window)) {
      this.closing.set(window.workspace, [window]);
    }
  }

  nextToClose(workspace: WorkspaceUid): Window | undefined {
    return this.closing.get(workspace)?.[0];
  }

  /** Sends a window's events as their last one. A deleted workspace's are just dropped. */
  async *close(
    window: Window,
    workspace: WorkspaceSnapshot | null,
    mark: Mark,
  ): AsyncGenerator<Step> {
    const bans = mark.endpoint === ALL_SENT ? null : workspace?.bans;
    if (bans && (yield* this.dropBanned(window, bans))) {
      // What is left is another event, with a mark of its own, and has the next turn.
      if (window.members.length > 0) this.closing.get(window.workspace)?.unshift(window);
      return;
    }
    if (workspace) yield* this.send(window, workspace, mark);
    // With some members gone, the rest make an event whose recipients have other numbers.
    mark.recipient = mark.endpoint = ALL_SENT;
    yield* this.remove(window, window.members);
  }

  /** After a fault of ours. */
  postpone(window: Window): void {
    window.restsUntil = this.uses.clock.now() + PAUSE_AFTER_FAULT_MS;
  }

  /** Its turn is over, whether it was closed or postponed. */
  closed({ workspace }: Window): void {
    const line = this.closing.get(workspace);
    line?.shift();
    if (line?.length === 0) this.closing.delete(workspace);
  }

  private async *hold(event: AcceptedEvent, place: Place, windowMs: number): AsyncGenerator<Step> {
    const { acceptance } = event.head;
    const windows = this.byKey.get(keyOf(event)) ?? [];
    if (!windows.some(({ members }) => members.some((each) => each.acceptance === acceptance))) {
      const acceptedAt = timeOf(acceptance);
      const dueAt = windows.find((each) => acceptedAt < each.dueAt)?.dueAt ?? acceptedAt + windowMs;
      const held = { event, place, dueAt };
      this.index(held, await this.uses.held.add(encodeHeld(held)));
    }
    yield decide(event, { outcome: 'held' });
  }

  /** Drops what was held when the retraction came; after a crash, later events may be held too. */
  private async *retract(retraction: AcceptedEvent, place: Place): AsyncGenerator<Step> {
    const retractedAt = timeOf(retraction.head.acceptance);
    yield decide(retraction, { outcome: 'retracted' });
    const window = this.byKey.get(keyOf(retraction))?.find(({ dueAt }) => retractedAt < dueAt);
    if (!window) return;
    const dropped = window.members.filter((each) => compare(each.place, place) < 0);
    for await (const event of this.read(dropped)) yield decide(event, { outcome: 'retracted' });
    yield* this.remove(window, dropped);
  }

  /** Says whether there were any. An erased event's message may have been deleted already. */
  private async *dropBanned(window: Window, bans: Bans): AsyncGenerator<Step, boolean> {
    const dropped: Member[] = [];
    for (const member of window.members.filter(({ acceptance }) => bans.mayCover(acceptance))) {
      const event = await this.eventOf(member);
      const outcome = event && (yield* this.uses.workspaces.outcomeUnder(bans, event));
      if (outcome === null) continue;
      dropped.push(member);
      if (event && outcome) yield decide(event, { outcome });
    }
    if (dropped.length > 0) yield* this.remove(window, dropped);
    return dropped.length > 0;
  }

  private async *send(
    { members }: Window,
    current: WorkspaceSnapshot,
    mark: Mark,
  ): AsyncGenerator<Step> {
    const { workspaces, router } = this.uses;
    const last = members.at(-1);
    if (!last) return;
    const [sequence] = last.place;
    const workspace = yield* workspaces.at(current, { sequence, stamp: last.acceptance });
    let merged: AcceptedEvent | undefined;
    for await (const event of this.read(members)) {
      merged = collapse(merged ? [merged, event] : [event]);
      if (event.head.acceptance === last.acceptance) continue;
      yield decide(event, { outcome: 'collapsed', collapsedInto: last.id });
    }
    const isCollapsed = members.length > 1;
    if (merged) yield* router.route({ event: merged, sequence, workspace, isCollapsed }, mark);
  }

  private index({ event, place, dueAt }: HeldEvent, stored: number): void {
    const { workspace, acceptance, id } = event.head;
    const key = keyOf(event);
    const windows = this.byKey.get(key) ?? [];
    this.byKey.set(key, windows);
    let window = windows.find((each) => each.dueAt === dueAt);
    if (!window) windows.push((window = { key, workspace, dueAt, members: [], restsUntil: 0 }));
    window.members.push({ stored, acceptance, id, place });
    window.members.sort((a, b) => compare(a.place, b.place));
  }

  private async *read(members: readonly Member[]): AsyncGenerator<AcceptedEvent> {
    for (const member of members) {
      const event = await this.eventOf(member);
      if (event) yield event;
    }
  }

  private async eventOf({ stored }: Member): Promise<AcceptedEvent | undefined> {
    const message = await this.uses.held.get(stored);
    return message && (await this.decode(message))?.event;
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
  private async *remove(window: Window, members: readonly Member[]): AsyncGenerator<Step> {
    yield 'store';
    for (const { stored } of members) {
      await this.uses.held.remove(stored);
      yield 'pause';
    }
    const removed = new Set(members);
    window.members = window.members.filter((each) => !removed.has(each));
    const left = this.byKey.get(window.key)?.filter((each) => each.members.length > 0) ?? [];
    if (left.length > 0) this.byKey.set(window.key, left);
    else this.byKey.delete(window.key);
  }
}
