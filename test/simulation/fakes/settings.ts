import { sleep } from '@hookjet/clock';
import type { Fold } from '@hookjet/delivery-log';
import { type Acceptance, Freshness, type WorkspaceSnapshot } from '@hookjet/directory';
import { Outage } from '@hookjet/errors';
import type { RoutingSettings } from '@hookjet/fanout';
import type { BanLookup, Finding } from '@hookjet/policy';
import { precedes, type Stamp, type WorkspaceUid } from '@hookjet/records';
import type { ProcessClock } from './clock';
import type { FakeDatabase } from './database';
import type { Random } from './random';

/** A lost broadcast is made up for by the poll, within a second. */
const LATEST_WORD_MS = 950;

class Entry extends Freshness {
  snapshot: WorkspaceSnapshot | null = null;
}

/** One process's cache of the settings, which hears of a change late as often as not. */
export class FakeSettings {
  readonly sharedRevision = 0;
  /** The workspace for which `peek` throws, as a bug of ours would. */
  broken?: WorkspaceUid;
  private readonly entries = new Map<WorkspaceUid, Entry>();

  readonly earlier: RoutingSettings['earlier'] = {
    cameBefore: ({ sequence, stamp }, marker) => precedes(sequence, stamp, marker),
    peek: (now, event) => (this.earlier.cameBefore(event, now.routingChanged) ? undefined : now),
    load: async (now, event) => this.earlier.peek(now, event) ?? this.rewound(now, event),
  };

  readonly banLookup: BanLookup = {
    find: async ({ workspace }, acceptances) => {
      const findingOf = (acceptance: Stamp): Finding => {
        const logged = this.log.events.get(acceptance);
        const listedBy = this.database.listed.get(workspace)?.get(acceptance) ?? null;
        return { listedBy, traits: logged && { reference: logged.reference, recipients: [] } };
      };
      const findings = new Map(acceptances.map((each) => [each, findingOf(each)]));
      await this.query();
      return findings;
    },
  };

  constructor(
    private readonly database: FakeDatabase,
    private readonly log: Fold,
    private readonly clock: ProcessClock,
    private readonly random: Random,
  ) {
    database.listeners.add((uid, revision) => {
      const delay = random.between(1, random.pick([5, LATEST_WORD_MS]));
      clock.after(delay, () => this.expect(uid, revision));
    });
  }

  peek(uid: WorkspaceUid, minRevision = 0): WorkspaceSnapshot | null | undefined {
    if (uid === this.broken) throw new TypeError('a planted bug');
    const entry = this.entries.get(uid);
    return entry?.satisfies(minRevision) ? entry.snapshot : undefined;
  }

  cachedWorkspaces(): WorkspaceUid[] {
    return [...this.entries.keys()];
  }

  async load(uid: WorkspaceUid, minRevision = 0): Promise<WorkspaceSnapshot | null> {
    const cached = this.peek(uid, minRevision);
    if (cached !== undefined) return cached;
    if (!this.entries.has(uid)) this.entries.set(uid, new Entry());
    const entry = this.entries.get(uid);
    const target = entry.want(minRevision);
    await this.latestRevision(uid);
    const snapshot = this.database.latest(uid) ?? null;
    await this.query();
    if (entry.record(snapshot?.revision ?? 0, target)) entry.snapshot = snapshot;
    return entry.snapshot;
  }

  async latestRevision(uid: WorkspaceUid): Promise<number> {
    await this.query();
    const open = this.database.open.get(uid);
    while (open && this.database.open.get(uid) === open) await this.query(50);
    return this.database.latest(uid)?.revision ?? 0;
  }

  expect(uid: WorkspaceUid, revision: number): void {
    const entry = this.entries.get(uid);
    if (!entry || entry.want(0) >= revision) return;
    entry.want(revision);
    this.load(uid).catch(() => undefined);
  }

  /** As in Postgres, only the subscriptions are put back. */
  private async rewound(now: WorkspaceSnapshot, event: Acceptance): Promise<WorkspaceSnapshot> {
    await this.query();
    const then = this.database.at(now.uid, event.sequence)?.endpoints;
    const endpoints = [...now.endpoints].map(([uid, endpoint]) => {
      const { eventTypes } = then?.get(uid) ?? endpoint;
      return [uid, { ...endpoint, eventTypes }] as const;
    });
    return { ...now, endpoints: new Map(endpoints) };
  }

  private async query(ms = 5): Promise<void> {
    await sleep(this.clock, this.random.between(1, ms));
    if (!this.database.isUp) throw new Outage('Postgres is away');
  }
}
