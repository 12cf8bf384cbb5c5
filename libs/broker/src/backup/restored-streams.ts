import {
  encodeEventsRecord,
  encodeFrame,
  encodeQueued,
  type PendingDelivery,
} from '@hookjet/records';
import type { Settings } from '@hookjet/settings';
import type { JetStreamClient } from 'nats';
import type { Bookmark } from '../bookmarks';
import type { Link } from '../ensure-streams';
import type { Layout } from '../layout';
import { migrateStreams } from '../migrate-streams';
import type { Cursor } from '../partition-streams';
import { messageAt, cursorOf } from '../stored-messages';
import { claimStreams } from '../stream-owner';
import { bookmarkSubject, type CopiedMessage, type CopiedPartition } from './copy-work';

const WRITES_AT_ONCE = 200;
const BYTES_AT_ONCE = 8 * 1024 * 1024;
const WRITE_TIMEOUT_MS = 60_000;
/** Takes the place of a message that had been deleted. */
const NO_EVENTS = encodeEventsRecord({ kind: 'events', events: [] });

export interface CopiedStreams {
  readonly layout: Layout;
  readonly partitions: readonly CopiedPartition[];
}

/** Deletes all of this installation's streams, and makes empty ones. */
export async function replaceStreams(
  { manager, namespace }: Link,
  settings: Settings,
): Promise<void> {
  const names: string[] = [];
  for await (const name of manager.streams.names()) names.push(name);
  for (const name of names.filter((each) => namespace.owns(each)))
    await manager.streams.delete(name);
  await migrateStreams(settings);
}

/**
 * New streams that are filled from a backup. Events keep their sequences, by which Postgres knows
 * the changes of settings among them. No app uses the streams until `finish`.
 */
export class RestoredStreams {
  private readonly client: JetStreamClient;
  /** The last sequence in each partition of EVENTS, by its subject. */
  private readonly lastEvents: Map<string, number>;
  private writes: Promise<unknown>[] = [];
  private bytes = 0;

  private constructor(
    private readonly link: Link,
    private readonly copied: CopiedStreams,
  ) {
    this.client = link.connection.jetstream({ timeout: WRITE_TIMEOUT_MS });
    this.lastEvents = new Map(
      copied.partitions.map(({ finished }, number) => [
        this.link.namespace.events(number).subject,
        finished,
      ]),
    );
  }

  /** After `replaceStreams`. */
  static async open(link: Link, copied: CopiedStreams): Promise<RestoredStreams> {
    const { streams } = link.manager;
    const restored = new RestoredStreams(link, copied);
    await restored.record({ ...copied.layout, restoring: true });
    for (const [partition, { finished }] of copied.partitions.entries()) {
      if (finished === 0) continue;
      const { config } = await streams.info(link.namespace.events(partition).name);
      await streams.delete(config.name);
      await streams.add({ ...config, first_seq: finished + 1 });
    }
    return restored;
  }

  async add({ subject: copiedFrom, sequence, data }: CopiedMessage): Promise<void> {
    const subject = this.link.namespace.counterpartOf(copiedFrom);
    const last = this.lastEvents.get(subject);
    if (last === undefined) return this.write(subject, data);
    if (sequence <= last) return;
    await this.fillThrough(subject, sequence - 1);
    await this.writeEvents(subject, data);
  }

  enqueue(pending: PendingDelivery): Promise<void> {
    const { subject } = this.link.namespace.queueOf(
      pending.delivery,
      this.copied.layout.partitions,
    );
    return this.write(subject, Buffer.concat(encodeQueued([pending])));
  }

  /** Resolves once all that was added is stored, for the database with this id. */
  async flush(database: string): Promise<void> {
    for (const [partition, { lastEvent, bookmark }] of this.copied.partitions.entries()) {
      await this.fillThrough(this.link.namespace.events(partition).subject, lastEvent);
      await this.settle();
      const frame = encodeFrame(await this.retimed(partition, bookmark));
      await this.write(bookmarkSubject(this.link.namespace, partition, 'bookmark'), frame);
    }
    await this.settle();
    await claimStreams(this.link, database, true);
  }

  finish(): Promise<void> {
    return this.record({ ...this.copied.layout, restoredAt: Date.now() });
  }

  private async record(layout: Layout): Promise<void> {
    await this.link.manager.streams.update(this.link.namespace.layout.name, {
      description: JSON.stringify(layout),
    });
  }

  /** A cursor has its message's time, which is now that of the restore. */
  private async retimed(partition: number, bookmark: Bookmark): Promise<Bookmark> {
    const { name } = this.link.namespace.events(partition);
    const anew = async (cursor: Cursor | undefined): Promise<Cursor | undefined> => {
      const stored = cursor && (await messageAt(this.link.manager, name, cursor.sequence));
      return stored ? cursorOf(stored) : cursor;
    };
    const postponed = { ...bookmark.postponed };
    for (const [key, place] of Object.entries(postponed)) {
      postponed[key] = { ...place, after: await anew(place.after) };
    }
    return { ...bookmark, postponed, cursor: await anew(bookmark.cursor) };
  }

  private async fillThrough(subject: string, sequence: number): Promise<void> {
    while ((this.lastEvents.get(subject) ?? 0) < sequence) {
      await this.writeEvents(subject, NO_EVENTS);
    }
  }

  private writeEvents(subject: string, data: Buffer): Promise<void> {
    const sequence = (this.lastEvents.get(subject) ?? 0) + 1;
    this.lastEvents.set(subject, sequence);
    return this.write(subject, data, sequence);
  }

  private async write(subject: string, data: Buffer, sequence?: number): Promise<void> {
    const written = this.client.publish(subject, data).then(({ seq }) => {
      if (seq !== (sequence ?? seq)) throw new Error(`something else is writing to ${subject}`);
    });
    // `settle` reports a failure.
    written.catch(() => undefined);
    this.bytes += data.length;
    if (this.writes.push(written) >= WRITES_AT_ONCE || this.bytes >= BYTES_AT_ONCE) {
      await this.settle();
    }
  }

  private async settle(): Promise<void> {
    await Promise.all(this.writes);
    [this.writes, this.bytes] = [[], 0];
  }
}
