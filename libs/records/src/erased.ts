import { kindOf } from '@hookjet/errors';
import { decodeEventsRecord, decodeHeld, encodeEventsRecord } from './event';
import { decodeFact, type DeliveryUpdate, encodeFact, type Fact } from './fact';
import { FIRST_VERSION, versionOf } from './frame';
import type { Stamp, WorkspaceUid } from './ids';
import { decodePack, type KeptBody, type Pack } from './pack';

/** Of a record: `all` if it has nothing erased, or else the record without that, if any is left. */
export type Remains = 'all' | 'nothing' | Buffer;

interface OfEvent {
  readonly workspace: WorkspaceUid;
  readonly acceptance: Stamp;
}

const NO_BODY = Buffer.alloc(0);

/** Some erased events and deleted workspaces, and what is left of a record without them. */
export class Erased {
  private readonly stamps: ReadonlySet<Stamp>;

  constructor(
    readonly events: readonly OfEvent[],
    readonly workspaces: ReadonlySet<WorkspaceUid>,
  ) {
    this.stamps = new Set(events.map(({ acceptance }) => acceptance));
  }

  inEvents(frame: Buffer): Remains {
    return this.orIfDamaged(frame, () => {
      const record = decodeEventsRecord(frame);
      if (record.kind === 'marker') return 'all';
      const events = record.events.filter(({ head }) => !this.has(head));
      if (events.length === record.events.length) return 'all';
      // The log copied format 1 at the upgrade, and reads no stand-in for it.
      if (events.length === 0 || versionOf(frame) === FIRST_VERSION) return 'nothing';
      return encodeEventsRecord({ kind: 'events', events });
    });
  }

  /** An erased event's deliveries keep their rows, so its facts lose only their content. */
  inFact(frame: Buffer): Remains {
    return this.orIfDamaged(frame, () => {
      const fact = decodeFact(frame);
      if (fact.kind === 'set_aside') return 'all';
      const rest = fact.kind === 'pack' ? this.inPack(fact) : this.inUpdates(fact);
      const [before, after] = [itemsOf(fact), itemsOf(rest)];
      if (before.every((item, at) => item === after[at])) return 'all';
      return after.length > 0 ? encodeFact(rest) : 'nothing';
    });
  }

  /** A held message is one event's. */
  inHeld(frame: Buffer): Remains {
    return this.orIfDamaged(frame, () =>
      this.has(decodeHeld(frame).event.head) ? 'nothing' : 'all',
    );
  }

  /** One that deliveries share is left to its queue's owner, which writes the others again. */
  inQueued(frame: Buffer): Remains {
    return this.orIfDamaged(frame, () => {
      const [only, other] = decodePack(frame).deliveries;
      return only && !other && this.has(only.delivery) ? 'nothing' : 'all';
    });
  }

  /** Of a pack that was set aside, which goes whole. */
  inSetAside(frame: Buffer): Remains {
    return this.orIfDamaged(frame, () =>
      decodePack(frame).deliveries.some(({ delivery }) => this.has(delivery)) ? 'nothing' : 'all',
    );
  }

  private has({ workspace, acceptance }: OfEvent): boolean {
    return this.workspaces.has(workspace) || this.stamps.has(acceptance);
  }

  private readonly lives = ({ workspace }: { workspace: WorkspaceUid }): boolean =>
    !this.workspaces.has(workspace);

  /** Cancelled, so that a log which does not know of the erasure never sends an empty body. */
  private inPack(pack: Pack<KeptBody>): Fact {
    const deliveries = pack.deliveries
      .filter(({ delivery }) => this.lives(delivery))
      .map((pending) =>
        this.has(pending.delivery) && pending.body.length > 0
          ? { ...pending, body: NO_BODY, cancelled: true }
          : pending,
      );
    return { ...pack, decisions: pack.decisions.filter(this.lives), deliveries };
  }

  private inUpdates(updates: Extract<Fact, { kind: 'updates' }>): Fact {
    const withoutExcerpt = (update: DeliveryUpdate): DeliveryUpdate =>
      update.attempt?.responseExcerpt && this.has(update.delivery)
        ? { ...update, attempt: { ...update.attempt, responseExcerpt: undefined } }
        : update;
    const deliveries = updates.deliveries.filter(({ delivery }) => this.lives(delivery));
    const endpoints = updates.endpoints.filter(this.lives);
    return { ...updates, deliveries: deliveries.map(withoutExcerpt), endpoints };
  }

  /** A damaged record cannot be taken apart, so it goes whole if it names anything erased. */
  private orIfDamaged(frame: Buffer, read: () => Remains): Remains {
    try {
      return read();
    } catch (error) {
      if (kindOf(error) !== 'bad_data') throw error;
      const names = [...this.stamps, ...this.workspaces];
      return names.some((name) => frame.includes(String(name))) ? 'nothing' : 'all';
    }
  }
}

function itemsOf(fact: Fact): object[] {
  if (fact.kind === 'set_aside') return [fact];
  return [...fact.deliveries, ...(fact.kind === 'pack' ? fact.decisions : fact.endpoints)];
}
